// Small scenes drawn from every feature at once. To cover a new feature, add an entry to FEATURES.
// SILT_SEED draws other scenes, in a few of which rounding decides whether a cell is liquid.
// `settle` is left out: over its thousands of substeps the backends drift apart.
import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, onTestFailed, onTestFinished, test, vi } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { ASLEEP } from '../../src/mpm/sleep/constants.ts';
import { hills } from '../shapes/catalogue.ts';
import { cube, mesh } from '../shapes/meshes.ts';
import { ball, box, CELL, cut, expectAlike, expectParity, expectSameBits, largestGap } from '../solver/scenes.ts';

const SEED = Number(process.env.SILT_SEED ?? 1);
/** In each dimension. */
const SCENES = 4;
/** That a scene has a feature which it was not dealt. */
const CHANCE = 0.1;
/** Few and short, since a splash makes rounding errors grow. */
const [FRAMES, DT] = [4, 0.004];
/** Bodies stand in a row on the floor of a tank. */
const [PLACES, RADIUS] = [[-0.05, 0, 0.05], 0.025]; // prettier-ignore

function dice(seed, dim) {
  let rolls = 0;
  const between = (low, high) => low + ((high - low) * hash(hash(seed) + rolls++)) / 2 ** 32;
  const pick = (choices) => choices[Math.floor(between(0, choices.length))];
  const vector = (size) => Array.from({ length: dim }, () => between(-size, size));
  return {
    ...{ dim, v: cut(dim), between, pick, vector },
    spin: (size) => (dim === 2 ? between(-size, size) : vector(size)),
    turn: () => (dim === 2 ? between(-30, 30) : [...vector(0.2), 1]),
    /** A point at the top of a body, so that what is put there meets particles. */
    spot: () => cut(dim)([pick(PLACES) + between(-0.02, 0.02), between(0.05, 0.06), between(-0.01, 0.01)]),
  };
}

const GAS = {
  type: 'custom',
  phase: 'fluid',
  waveSpeed: 5,
  parameters: { stiffness: 2e4 },
  wgsl: `fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
    (*state).history.x += dt * trace(gradient);
    return diagonal(parameters.stiffness * min((*state).history.x, 0));
  }`,
  twin({ stiffness }, { history }, gradient, dt, stress) {
    history[0] += dt * (gradient[0] + gradient[4] + gradient[8]);
    stress.fill(0);
    stress[0] = stress[4] = stress[8] = stiffness * Math.min(history[0], 0);
  },
};

const materialsOf = ({ between, pick }) => ({
  fluid: { type: 'fluid', viscosity: pick([0.001, 5]), density: between(500, 2000) },
  elastic: { type: 'elastic', youngModulus: between(1e4, 5e4), model: pick(['corotated', 'linear', 'neo-hookean']) },
  sand: { type: 'sand', youngModulus: 1e5, frictionAngle: between(20, 40), cohesion: pick([0, 300]) },
  rubber: { type: 'elastic', youngModulus: 1e4, poissonRatio: between(0.41, 0.47) },
  snow: { type: 'snow', youngModulus: between(1e4, 3e4) },
  plastic: { type: 'plastic', youngModulus: 5e4, yieldStress: between(500, 2000), strength: between(500, 2000) },
  custom: GAS,
});
const MATERIALS = Object.keys(materialsOf(dice(0, 2)));

/** Each is about the origin, and a cell or two wide. */
const SOLIDS = {
  sphere: ({ dim }) => ball(dim, [0, 0, 0], 0.02),
  box: ({ dim }) => box(dim, [-0.02, -0.015, -0.02], [0.02, 0.015, 0.02]),
  'hollow box': (draw) => ({ ...SOLIDS.box(draw), thickness: 0.004 }),
  ...Object.fromEntries(
    ['capsule', 'cylinder', 'cone'].map((type) => [
      type,
      ({ v }) => ({ type, center: v([0, 0, 0]), radius: 0.015, height: 0.04 }),
    ]),
  ),
  'polygon or mesh': ({ dim }) =>
    dim === 2 ? { type: 'polygon', vertices: [-0.02, 0.015, 0, -0.02, 0.02, 0.015, 0, 0.005] } : mesh(cube(0.03)),
};

function solid(draw, kind = draw.pick(Object.keys(SOLIDS))) {
  return { ...SOLIDS[kind](draw), pose: { position: draw.spot(), rotation: draw.turn() } };
}

function addCollider(draw, fields = {}) {
  const name = `collider${draw.scene.colliders.length}`;
  draw.scene.colliders.push({ name, shape: solid(draw), friction: draw.between(0, 0.8), ...fields });
  return name;
}

const FORCES = {
  uniform: ({ vector }) => ({ acceleration: vector(10) }),
  radial: ({ between, spot }) => ({ strength: between(-10, 10), center: spot(), radius: 0.1 }),
  vortex: ({ between, spot }) => ({ strength: between(-10, 10), center: spot() }),
  drag: ({ between, vector }) => ({ rate: between(1, 20), velocity: vector(0.5) }),
};

const family = (names, label, feature) =>
  Object.fromEntries(names.map((name) => [`${name} ${label}`, (draw) => feature(draw, name)]));

/** These scenes are far too short to come to rest, so all is taken for asleep. */
async function calmDown(sim) {
  const saved = await sim.save();
  // The two top bits: asleep and calm.
  saved.particles.rest[0].fill(1.5 * ASLEEP);
  saved.particles.sleepStiffness[0].fill(1e4);
  await sim.restart(saved);
}

/** Each changes `scene`, or asks with `call` for a method to be called before a frame. */
const FEATURES = {
  ...family(MATERIALS, 'body', ({ scene }, material) => {
    scene.bodies.unshift({ ...scene.bodies.pop(), material });
  }),
  ...family(Object.keys(SOLIDS), 'collider', (draw, kind) => addCollider(draw, { shape: solid(draw, kind) })),
  ...family(['separate', 'slip', 'stick'], 'boundary', (draw, boundary) => addCollider(draw, { boundary })),
  ...family(Object.keys(FORCES), 'force', (draw, type) => draw.scene.forces.push({ type, ...FORCES[type](draw) })),
  slope: (draw) =>
    addCollider(draw, { shape: { type: 'plane', point: draw.v([0.05, 0, 0]), normal: draw.v([-1, 2, 0.2]) } }),
  'steady motion': (draw) => addCollider(draw, { velocity: draw.vector(0.5), angularVelocity: draw.spin(5) }),
  oscillation: (draw) =>
    addCollider(draw, {
      oscillation: { amplitude: draw.vector(0.005), angle: draw.spin(5), frequency: 10, ramp: draw.pick([0, 0.02]) },
    }),
  keyframes(draw) {
    const shape = solid(draw);
    const position = shape.pose.position.map((x) => x + draw.between(-0.004, 0.004));
    addCollider(draw, {
      shape,
      keyframes: [
        { time: 0.009, position },
        { time: 0.2, rotation: draw.turn() },
      ],
    });
  },
  'free body': (draw) =>
    addCollider(draw, { density: draw.between(300, 3000), velocity: draw.vector(0.5), angularVelocity: draw.spin(3) }),
  hinge: (draw) => addCollider(draw, { density: 800, hinge: { point: draw.spot() }, angularVelocity: draw.spin(3) }),
  emitter: ({ scene, dim, v, pick, between }) =>
    Object.assign(scene.emitters[0], {
      shape: ball(dim, [pick(PLACES), 0.09, 0], 0.015),
      velocity: v([between(-0.3, 0.3), -2, 0]),
      start: between(0, DT),
      stop: between(3 * DT, 5 * DT),
    }),
  sink: ({ scene, dim, spot, pick }) =>
    scene.sinks.push({ shape: ball(dim, spot(), 0.025), material: pick([undefined, scene.bodies[0].material]) }),
  pin: (draw) => draw.scene.pins.push({ shape: solid(draw) }),
  probe: ({ scene, dim, spot, pick }) =>
    scene.probes.push({ name: 'gauge', shape: ball(dim, spot(), 0.05), material: pick([undefined, ...MATERIALS]) }),
  'carried probe'(draw) {
    const collider = addCollider(draw, { velocity: draw.vector(0.5) });
    draw.scene.probes.push({ name: 'rider', shape: ball(draw.dim, draw.spot(), 0.04), collider });
  },
  'sliding bodies': ({ scene, between }) => scene.bodies.slice(1).forEach((body) => (body.friction = between(0, 1))),
  'thin wall': (draw) =>
    addCollider(draw, {
      shape: { ...box(draw.dim, [-0.002, -0.02, -0.05], [0.002, 0.07, 0.05]) },
      velocity: draw.vector(0.3),
    }),
  'frames and deformCollider'(draw) {
    const shape = solid(draw, 'polygon or mesh');
    const grown = (factor) => Array.from(shape.vertices, (value) => factor * value);
    addCollider(draw, { shape: { ...shape, frames: [grown(1.1)], fps: 100, loop: true } });
    draw.call('deformCollider', addCollider(draw, { shape: solid(draw, 'polygon or mesh') }), {
      vertices: grown(1.05),
    });
  },
  'open boundaries'({ scene, dim, v }) {
    scene.inlets = [
      { material: 'fluid', shape: box(dim, [-0.07, 0.06, -0.02], [-0.03, 0.1, 0.02]), velocity: v([0, -1, 0]) },
    ];
    scene.outlets = [{ shape: box(dim, [0.05, 0, -1], [0.08, 0.1, 1]), level: 0.04 }];
    scene.absorbers = [{ shape: box(dim, [0, 0, -1], [0.08, 0.1, 1]), direction: v([1, 0, 0]) }];
  },
  'yield stress'({ scene }) {
    Object.assign(scene.materials.fluid, { yieldStress: 50, viscosity: 2, flowIndex: 0.7 });
    scene.bodies[0].material = 'fluid';
  },
  damping: ({ scene, between }) => (scene.damping = between(1, 20)),
  realTime: ({ scene }) => (scene.realTime = true),
  'no high accuracy': ({ scene }) => (scene.highAccuracy = false),
  wallFunction: ({ scene }) => (scene.wallFunction = true),
  periodic: ({ scene, dim }) => (scene.periodic = dim === 2 ? { x: [-0.08, 0.08] } : { z: [-0.04, 0.04] }),
  grainSize: ({ scene, pick }) => (scene.materials.sand.grainSize = pick([0, 0.01])),
  maxSpeed: ({ scene }) => (scene.maxSpeed = 6),
  maxTimeStep: ({ scene }) => (scene.maxTimeStep = 3e-4),
  particlesPerCell: ({ scene, dim }) => (scene.particlesPerCell = dim === 2 ? 9 : 4),
  setGravity: ({ call, vector }) => call('setGravity', vector(10)),
  setMaterial: ({ call, scene }) => call('setMaterial', scene.bodies[0].material, { density: 1800 }),
  setForces: (draw) => draw.call('setForces', [{ type: 'vortex', ...FORCES.vortex(draw) }]),
  addCollider: (draw) => draw.call('addCollider', { name: 'added', shape: solid(draw), velocity: draw.vector(0.3) }),
  removeCollider: (draw) => draw.call('removeCollider', addCollider(draw)),
  moveCollider(draw) {
    const shape = solid(draw);
    const position = shape.pose.position.map((x) => x + draw.between(-0.003, 0.003));
    draw.call('moveCollider', addCollider(draw, { shape }), { position });
  },
  teleport: (draw) => draw.call('moveCollider', addCollider(draw), { position: draw.spot(), teleport: true }),
  'pushed body': (draw) =>
    draw.call('moveCollider', addCollider(draw, { density: 1000 }), {
      force: draw.vector(0.3),
      velocity: draw.vector(0.3),
    }),
  addParticles: ({ call, dim, pick, vector }) =>
    call('addParticles', { material: pick(MATERIALS), shape: ball(dim, [0.1, 0.04, 0], 0.015), velocity: vector(1) }),
  removeParticles: ({ call, dim, spot }) => call('removeParticles', { shape: ball(dim, spot(), 0.025) }),
  setEmitters: ({ call, dim, v }) =>
    [0, 0.3].forEach((x) =>
      call('setEmitters', [
        { material: 'fluid', shape: ball(dim, [0.1, 0.1, 0], 0.015), velocity: v([x, -2, 0]), attributes: { heat: 9 } },
      ]),
    ),
  riders(draw) {
    const collider = addCollider(draw, { velocity: draw.vector(0.5), angularVelocity: draw.spin(3) });
    draw.scene.emitters.push({ ...draw.scene.emitters[0], start: 0, collider });
    draw.call('setSinks', [{ shape: ball(draw.dim, draw.spot(), 0.02), collider }]);
    draw.call('setPins', [{ shape: solid(draw), collider }]);
  },
  setProbes: ({ call, dim, spot }) => call('setProbes', [{ name: 'set', shape: ball(dim, spot(), 0.05) }]),
  push: ({ call, vector, spot, dim }) =>
    call('push', 'body1', { impulse: vector(dim === 2 ? 0.5 : 0.02), point: spot() }),
  setOrigin: ({ call, vector }) => call('setOrigin', vector(3)),
  'take and put': ({ call, dim, spot }) => {
    const shape = ball(dim, spot(), 0.03);
    call(async (sim) => sim.putParticles(await sim.takeParticles({ shape })));
  },
  reactions: ({ scene }) => scene.reactions.forEach((reaction) => (reaction.rate = 100)),
  reportTouches: ({ scene }) => (scene.colliders[0].reportTouches = true),
  maxSubsteps: ({ scene }) => (scene.maxSubsteps = 10),
  asleep: ({ call }) => call(calmDown),
  'far to fall'({ scene, dim, v }) {
    const shape = { ...box(dim, [-0.09, -0.01, -0.05], [0.14, 0.2, 0.05]), thickness: 0.01 };
    scene.colliders[0] = { shape, friction: scene.colliders[0].friction };
    scene.colliders.push({ shape: { type: 'plane', point: v([0, -3, 0]), normal: v([0, 1, 0]) } });
  },
  events(draw) {
    const calls = [
      { setGravity: draw.vector(10), duration: 2 * DT },
      { removeCollider: addCollider(draw) },
      { removeParticles: { shape: ball(draw.dim, draw.spot(), 0.02) } },
    ];
    draw.scene.events = calls.map((call) => ({ time: draw.between(0, FRAMES * DT), ...call }));
  },
};

/**
 * Most scenes of a dimension share their shaders: `maxParticles` compiles every material, and each has sleep, one emitter,
 * a baked shape and one that is searched.
 */
function plainScene(draw) {
  const { dim, v, pick, between, vector, spin } = draw;
  const ground = { ...box(dim, [-0.12, -0.004, -0.05], [0.12, 0.006, 0.05]), type: 'heightfield' };
  return {
    ...{ dim, cellSize: CELL, origin: vector(CELL), seed: Math.floor(between(0, 100)), maxParticles: 1000 },
    sleep: true,
    materials: materialsOf(draw),
    ...{ attributes: { heat: 0, color: [1, 1, 1] }, diffusion: { heat: 0.002 } },
    reactions: [
      ...MATERIALS.slice(1).map((material) => ({ material, attribute: 'heat', above: 1, becomes: 'fluid', rate: 0 })),
      { material: 'fluid', touching: 'sand', becomes: null, rate: 0 },
    ],
    bodies: PLACES.map((x, at) => ({
      ...{ name: `body${at}`, attributes: { heat: at } },
      material: pick(MATERIALS),
      shape: box(dim, [x - RADIUS, 0, -0.02], [x + RADIUS, 2 * RADIUS, 0.02]),
      velocity: vector(0.5),
      angularVelocity: spin(5),
    })),
    colliders: [
      { shape: box(dim, [-0.08, 0, -0.04], [0.13, 0.2, 0.04]), container: true, friction: between(0, 0.8) },
      { shape: { ...ground, ...(dim === 2 ? { heights: hills(8) } : { heights: hills(8, 4), columns: 8 }) } },
      { shape: { ...SOLIDS['polygon or mesh'](draw), pose: { position: v([0.3, 0.1, 0]) } } },
    ],
    emitters: [{ material: pick(MATERIALS), shape: ball(dim, [0, 0.15, 0], 0.015), velocity: v([0, -1, 0]), start: 9 }],
    probes: [{ name: 'all', shape: ball(dim, [0, 0, 0], 1) }],
    ...{ forces: [], sinks: [], pins: [] },
  };
}

/** These change the shaders, which take long to compile, so one scene has them all. */
const RECOMPILING = [
  ...['periodic', 'realTime', 'no high accuracy', 'wallFunction'],
  ...['frames and deformCollider', 'open boundaries', 'yield stress'],
];

/** The incompressible solver has no use for these, or would compile anew. Its materials are all fluids, under the same names. */
const ONLY_EXPLICIT = ['sliding bodies', 'grainSize', ...RECOMPILING];

function drawIncompressible(dim, index) {
  const drawn = drawCase(dim, index, ONLY_EXPLICIT);
  const { between, pick, turn } = dice(hash(SEED + 2) + index, dim);
  const liquid = () => ({ type: 'fluid', viscosity: pick([0.001, 5]), density: between(500, 2000) });
  const materials = Object.fromEntries(MATERIALS.map((name) => [name, liquid()]));
  for (const collider of drawn.scene.colliders) if (collider.density && index % 2) collider.boundary = 'stick';
  // In every scene, since a thin wall changes the shaders.
  const sheet = { ...box(dim, [-0.002, -0.01, -0.05], [0.002, 0.07, 0.05]), pose: { rotation: turn() } };
  drawn.scene.colliders.push({ shape: sheet, boundary: pick(['separate', 'stick']) });
  return { ...drawn, scene: { ...drawn.scene, solver: 'incompressible', materials } };
}

/** The features are dealt round the scenes, so that every seed covers them all. */
function drawCase(dim, index, barred = []) {
  const draw = dice(hash(SEED) + 2 * index + dim, dim);
  const frames = Array.from({ length: FRAMES }, () => []);
  const call = (...methodAndArguments) => draw.pick(frames).push(methodAndArguments);
  const scene = plainScene(draw);
  const features = Object.keys(FEATURES)
    .filter((name, at) =>
      RECOMPILING.includes(name) ? index === 0 : at % SCENES === index || draw.between(0, 1) < CHANCE,
    )
    .filter((name) => !barred.includes(name));
  for (const name of features) FEATURES[name]({ ...draw, scene, call });
  // The least friction takes a particle's spring from a slip collider, so rounding decides for one that touches both.
  if (features.includes('slip boundary')) for (const collider of scene.colliders) collider.friction = 0;
  return { index, features, scene, frames, savedAt: draw.pick([1, 2, 3]) };
}

async function prepare(sim, calls) {
  for (const [method, ...args] of calls) await (typeof method === 'function' ? method(sim) : sim[method](...args));
}

async function play(sim, frames) {
  for (const calls of frames) {
    await prepare(sim, calls);
    await sim.step(DT);
  }
}

async function expectSameState(first, second) {
  await expectSameBits(first, second);
  // As text, since a checkpoint does not keep the sign of a zero.
  for (const reading of ['stats', 'colliders', 'probes', 'bodies'])
    expect(JSON.stringify(await second[reading](), null, 1)).toBe(JSON.stringify(await first[reading](), null, 1));
  expect(Buffer.from(await second.checkpoint()).equals(await first.checkpoint()), 'checkpoint').toBe(true);
}

/** Runs a case twice, and once more from the second run's checkpoint. Gives the first run. */
async function expectToRepeat(create, { frames, savedAt }) {
  const [first, second, resumed] = [await create(), await create(), await create()];
  onTestFinished(() => [first, second, resumed].forEach((sim) => sim.destroy()));
  await play(first, frames);
  await play(second, frames.slice(0, savedAt));
  // The checkpoint is taken with calls still waiting for their frame.
  await prepare(second, frames[savedAt]);
  await resumed.restore(await second.checkpoint());
  for (const sim of [second, resumed]) {
    await play(sim, [[], ...frames.slice(savedAt + 1)]);
    await expectSameState(first, sim);
  }
  return first;
}

export function testFeatures(device, dim) {
  const cases = Array.from({ length: SCENES }, (_, index) => drawCase(dim, index));
  // Compiling takes most of the time, so only in 3D.
  for (let index = 0; index < SCENES && dim === 3; index++) {
    cases.push({ ...drawIncompressible(dim, index), index: `${index} incompressible` });
  }

  test.each(cases)('scene $index matches the twin, repeats, and resumes from a checkpoint', async (drawn) => {
    const { scene } = drawn;
    onTestFailed(() => console.log(JSON.stringify(drawn)));
    // Shapes that are drawn at random overlap, and are warned of.
    const warnings = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => warnings.mockRestore());

    const [gpu, twin] = [
      await expectToRepeat(() => Simulation.create(device, scene), drawn),
      await expectToRepeat(() => CpuSimulation.create(scene), drawn),
    ];
    await expectParity(gpu, twin);
    // Torques, mean velocities and mean pressures can cancel, so each is held to the size of its terms.
    const loadsOf = async (sim) => (await sim.colliders()).map(({ touches: _, ...state }) => state);
    const colliders = await loadsOf(twin);
    const torque = RADIUS * Math.max(...colliders.map(({ force }) => Math.hypot(...force)));
    expectAlike(await loadsOf(gpu), colliders, 5e-3, { torque });
    expectAlike(await gpu.probes(), await twin.probes(), 2e-3, { velocity: 0.5, pressure: 1000 });
    expectAlike(await gpu.bodies(), await twin.bodies(), 2e-3, { velocity: 0.5, angularVelocity: 5, rotation: 1 });
    const fields = ['attributes', 'plasticStrains', 'displacements'];
    const [ours, theirs] = await Promise.all([gpu, twin].map((sim) => sim.read({ fields })));
    expect(largestGap(ours.displacements, theirs.displacements)).toBeLessThan(1e-3 * CELL);
    expect(largestGap(ours.plasticStrains, theirs.plasticStrains)).toBeLessThan(2e-3);
    expect(largestGap(ours.attributes.heat, theirs.attributes.heat)).toBeLessThan(2e-3);
  });
}
