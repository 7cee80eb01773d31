import { CpuSimulation, Simulation } from 'silt-mpm';
import { describe, expect, test } from 'vitest';
import { createStorage, readBuffer, uploadStorage } from '../../src/gpu/buffers.ts';
import { hash } from '../../src/math/hash.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { loaded } from '../../src/simulation/on-demand.ts';
import { ball, box, CELL, cut, largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');
const [WIDTH, DEPTH] = [0.2, 0.11];
const random = (index) => hash(index) / 2 ** 32;
const degrees = (a, b) =>
  (Math.acos(
    Math.min(
      1,
      a.reduce((sum, value, at) => sum + value * b[at], 0),
    ),
  ) *
    180) /
  Math.PI;

/** A tank off the grid lines. In each dimension, one set of shaders serves nearly every test. */
const tank = (dim, fields = {}) => ({
  ...{ dim, cellSize: CELL, origin: cut(dim)([0.007, -0.004, 0.011]), solver: 'explicit' },
  ...{ maxParticles: dim === 2 ? 600 : 5000, sleep: dim === 2 },
  materials: { water: { type: 'fluid' }, oil: { type: 'fluid', density: 800 } },
  bodies: [{ material: 'water', shape: box(dim, [0, 0, 0], [WIDTH, DEPTH, WIDTH]) }],
  colliders: [{ shape: box(dim, [0, 0, 0], [WIDTH, 1, WIDTH]), container: true }],
  ...fields,
});
const oil = (shape) => ({ material: 'oil', shape });
const drops = (...positions) => oil({ type: 'points', positions: Float32Array.from(positions.flat()) });
const surfaces = async (sim, points) => (await sim.sample(points)).map(({ surface }) => surface);
const near = (value, cells) => expect.toSatisfy((found) => found !== null && Math.abs(found - value) < cells * CELL);

describe.each([
  ['the GPU', (scene) => Simulation.create(device, scene)],
  ['the CPU', (scene) => CpuSimulation.create(scene)],
])('on %s', (_, create) => {
  test.each([2, 3])('rays from any direction find the faces of a block, in %iD', async (dim) => {
    const [sim, v] = [await create(tank(dim)), cut(dim)];
    const cases = Array.from({ length: 120 }, (_, at) => {
      const [axis, side, size] = [at % dim, at % 12 < 6 ? 1 : -1, [WIDTH, DEPTH, WIDTH]];
      const target = v(
        size.map((length, k) => length * (k === axis ? (1 + side) / 2 : 0.4 + 0.2 * random(9 * at + k))),
      );
      const direction = target.map((_, k) =>
        k === axis ? -side * (0.3 + random(9 * at + 3)) : 2 * random(9 * at + 4 + k) - 1,
      );
      const ray = { origin: target.map((value, k) => value - 2 * direction[k]), direction };
      return { axis, target, ray, normal: target.map((_, k) => (k === axis ? side : 0)) };
    });
    (await sim.raycast(cases.map(({ ray }) => ray))).forEach((hit, at) => {
      const { axis, target, ray, normal } = cases[at];
      expect(hit).toMatchObject({ material: 'water', distance: near(2 * Math.hypot(...ray.direction), 0.25) });
      expect(hit.position[axis]).toEqual(near(target[axis], 0.08));
      expect(degrees(hit.normal, normal)).toBeLessThan(3);
    });
    const [above, down] = [v([0.1, 0.5, 0.1]), v([0, -1, 0])];
    expect(
      await sim.raycast([
        { origin: above, direction: down, maxDistance: 0.5 - DEPTH - CELL / 4 },
        { origin: above, direction: Float32Array.from(down), maxDistance: 0.5 - DEPTH + CELL / 4 },
        { origin: v([0.1, DEPTH + CELL / 8, 0.1]), direction: v([0, 1, 0]) },
        { origin: v([-1, DEPTH + CELL / 3, 0.1]), direction: v([1, 0, 0]) },
        { origin: v([0.1, 0.05, 0.1]), direction: down },
      ]),
    ).toMatchObject([null, { material: 'water' }, null, null, { distance: 0, normal: v([0, 1, 0]) }]);
    sim.destroy();
  });

  test.each([2, 3])('a tank is full up to its walls and level between them, in %iD', async (dim) => {
    const [sim, v] = [await create(tank(dim)), cut(dim)];
    const across = (height) => Array.from({ length: 21 }, (_, at) => v([(WIDTH * at) / 20, height, (WIDTH * at) / 20]));
    for (const { fill } of await sim.sample([...across(0), ...across(0.05)]))
      expect(Math.abs(fill - 1)).toBeLessThan(0.06);
    for (const { fill } of await sim.sample(across(DEPTH))) expect(Math.abs(fill - 0.5)).toBeLessThan(0.06);
    for (const height of [-3, 0.03, 0.3, 1e7])
      expect(await surfaces(sim, across(height))).toEqual(Array(21).fill(near(DEPTH, 0.07)));
    const air = { fill: 0, velocity: v([0, 0, 0]), pressure: 0, material: null };
    expect(await sim.sample(Float64Array.from([...v([0.1, 0.2, 0.1]), ...v([1e9, 0, 0])]))).toEqual([
      { ...air, surface: near(DEPTH, 0.07) },
      { ...air, surface: null },
    ]);
    sim.destroy();
  });

  test('drops and sheets are hit, as soon as they are added and until they are removed', async () => {
    const sim = await create(tank(3));
    const rays = Array.from({ length: 40 }, (_, at) => ({
      origin: [0.05 + 0.1 * random(at), 0.4, 0.05 + 0.1 * random(99 + at)],
      direction: [0, -1, 0],
    }));
    const sheet = box(3, [0.02, 0.3, 0.02], [0.18, 0.31, 0.18]);
    const [before, , , during, filtered, [drop], , after] = await Promise.all([
      sim.raycast(rays),
      sim.addParticles(oil(sheet)),
      sim.addParticles(drops([0.1, 0.6, 0.1])),
      sim.raycast(rays),
      sim.raycast(rays.map((ray) => ({ ...ray, material: 'water' }))),
      sim.raycast([{ origin: [-1, 0.6, 0.1], direction: [1, 0, 0] }]),
      sim.removeParticles({ shape: box(3, [0, 0.2, 0], [1, 0.5, 1]) }),
      sim.raycast(rays),
    ]);
    expect(during).toMatchObject(Array(40).fill({ material: 'oil', distance: near(0.09, 0.25) }));
    expect(drop).toMatchObject({ material: 'oil', distance: near(1.1, 0.5) });
    expect(degrees(drop.normal, [-1, 0, 0])).toBeLessThan(1);
    expect(before).toMatchObject(Array(40).fill({ material: 'water' }));
    const same = before.map(({ distance }) => ({ material: 'water', distance: near(distance, 0.001) }));
    expect([filtered, after]).toMatchObject([same, same]);
    sim.destroy();
  });

  test('the surface is that of the body that a point is in or over, past spray and sunken colliders', async () => {
    const { bodies, colliders } = tank(2);
    const sim = await create(
      tank(2, {
        bodies: [...bodies, oil(box(2, [0, 0.5], [WIDTH, 0.6]))],
        colliders: [...colliders, { shape: box(2, [0.04, 0.03], [0.16, 0.06]) }],
      }),
    );
    await sim.addParticles(drops([0.1, 0.2], [0.105, 0.24]));
    const heights = [-1, 0.01, 0.045, 0.09, 0.2, 0.45, 0.55, 0.9];
    const tops = heights.map((height) => near(height < 0.5 ? DEPTH : 0.6, 0.1));
    expect(
      await surfaces(
        sim,
        heights.map((height) => [0.1, height]),
      ),
    ).toEqual(tops);
    sim.setGravity([0, 0]);
    expect(await surfaces(sim, [[0.1, 0.3]])).toEqual([near(DEPTH, 0.1)]);
    await sim.addParticles(oil(box(2, [0.05, 0.75], [0.15, 0.85])));
    sim.setGravity([3, 0]);
    expect(await surfaces(sim, [[0.1, 0.8]])).toEqual([near(-0.05, 0.1)]);
    sim.destroy();
  });

  test('far origins and far worlds lose nothing', async () => {
    const far = 10_000;
    const moved = (shape) => ({ ...shape, min: shape.min.map((x) => x + far), max: shape.max.map((x) => x + far) });
    const { bodies, colliders, origin } = tank(2);
    const [home, away] = [
      await create(tank(2)),
      await create(
        tank(2, {
          origin: origin.map((x) => x + far),
          bodies: bodies.map((body) => ({ ...body, shape: moved(body.shape) })),
          colliders: colliders.map((collider) => ({ ...collider, shape: moved(collider.shape) })),
        }),
      ),
    ];
    const [hit] = await home.raycast([{ origin: [0.4, DEPTH + 0.4], direction: [-3, -4] }]);
    const [farHit, passing] = await away.raycast([
      { origin: [far + 0.4 + 3e6, far + DEPTH + 0.4 + 4e6], direction: [-3, -4] },
      { origin: [far + 1e6, far + 5e5], direction: [-1, -1] },
    ]);
    expect([farHit.distance - 5e6, farHit.position[1] - far]).toEqual([
      near(hit.distance, 0.002),
      near(hit.position[1], 0.002),
    ]);
    expect(passing).toBeNull();
    const [level] = await surfaces(home, [[0.1, 0.05]]);
    expect(await surfaces(away, [[far + 0.1, far + 0.05]])).toEqual([near(far + level, 0.002)]);
    for (const sim of [home, away]) sim.destroy();
  });

  test('velocity is that of the material at the point', async () => {
    const sim = await create(
      tank(2, { bodies: [{ ...oil(ball(2, [0.1, 0.5], 0.08)), velocity: [1, 2], angularVelocity: 10 }] }),
    );
    const [{ velocity, material }] = await sim.sample([[0.13, 0.52]]);
    expect(largestGap(velocity, [0.8, 2.3])).toBeLessThan(0.01);
    expect(material).toBe('oil');
    sim.destroy();
  });

  test.each(['explicit', 'incompressible'])(
    'pressure is hydrostatic with the %s solver, and asleep',
    async (solver) => {
      const sim = await create(tank(2, { solver, damping: 20 }));
      for (let frame = 0; frame < 30 && (await sim.stats()).asleep === 0; frame++) await sim.step(0.1);
      expect((await sim.stats()).asleep).toBeGreaterThan(0);
      const [{ pressure, surface, fill }] = await sim.sample([[0.1, 0.04]]);
      expect(Math.abs(pressure / (9810 * (DEPTH - 0.04)) - 1)).toBeLessThan(0.06);
      expect(fill).toBeGreaterThan(0.95);
      expect(surface).toEqual(near(DEPTH, 0.15));
      expect(await sim.raycast([{ origin: [0.1, 1], direction: [0, -1] }])).toMatchObject([
        { distance: near(1 - DEPTH, 0.15) },
      ]);
      sim.destroy();
    },
  );
});

describe('in a splash', () => {
  const scene = tank(2, { bodies: [...tank(2).bodies, { ...oil(ball(2, [0.07, 0.16], 0.04)), velocity: [0.5, -2] }] });
  const points = Array.from({ length: 150 }, (_, at) => [WIDTH * random(at), 0.25 * random(500 + at)].map(Math.fround));
  const rays = points.map((origin, at) => ({ origin, direction: [Math.cos(at), Math.sin(at)] }));
  const ask = async (sim) => ({ hits: await sim.raycast(rays), samples: await sim.sample(points) });
  const splash = async () => {
    const sim = await Simulation.create(device, scene);
    await sim.step(0.06);
    return sim;
  };
  const expectAlike = (ours, theirs) => {
    const gap = (pick) => largestGap(pick(ours), pick(theirs));
    expect(gap(({ hits }) => hits.map((hit) => hit?.distance ?? -1))).toBeLessThan(0.001 * CELL);
    expect(gap(({ hits }) => hits.flatMap((hit) => hit?.normal ?? [0, 0]))).toBeLessThan(0.001);
    expect(gap(({ samples }) => samples.map(({ surface }) => surface ?? -1))).toBeLessThan(0.001 * CELL);
    expect(gap(({ samples }) => samples.flatMap(({ fill, velocity }) => [fill, ...velocity]))).toBeLessThan(0.002);
    expect(gap(({ samples }) => samples.map(({ pressure }) => pressure))).toBeLessThan(5);
    expect(ours.samples.map(({ material }) => material)).toEqual(theirs.samples.map(({ material }) => material));
  };

  test('the GPU answers as the twin does, repeats itself with its rows in any order, and is not disturbed', async () => {
    const [sim, unasked, twin] = [await splash(), await splash(), await CpuSimulation.create(scene)];
    const [answers, checkpoint] = [await ask(sim), await sim.checkpoint()];
    await twin.restore(checkpoint);
    expectAlike(answers, await ask(twin));
    for (const each of [sim, unasked]) await each.step(0.01);
    expect(await sim.read()).toEqual(await unasked.read());
    const restored = sim.restore(checkpoint);
    const again = sim.raycast(rays);
    sim.submit(0.01);
    await restored;
    expect(await again).toEqual(answers.hits);
    await sim.restore(checkpoint);
    expect(await ask(sim)).toEqual(answers);
    for (const each of [sim, unasked, twin]) each.destroy();
  });

  test('a dispatch gets the same answers, from before its own changes, and has three storage buffers', async () => {
    const [sim, plain] = [await splash(), await splash()];
    const asked = Float32Array.from(rays.flatMap(({ origin, direction }) => [...origin, ...direction]));
    const buffers = [
      uploadStorage(device, 'asked', asked.buffer),
      ...[0, 1].map(() => createStorage(device, 'found', 32 * rays.length)),
    ];
    await sim.addDispatch({
      after: 'frame',
      buffers,
      code: `
        @group(2) @binding(0) var<storage> asked: array<vec4f>;
        @group(2) @binding(1) var<storage, read_write> samples: array<mat2x4f>;
        @group(2) @binding(2) var<storage, read_write> hits: array<vec4f>;
        fn visit(particle: ptr<function, Particle>, moment: Moment) {
          let id = (*particle).id;
          (*particle).velocity = vec3f(9, 9, 0);
          (*particle).position.y += 0.1;
          if id >= arrayLength(&asked) { return; }
          let found: Sample = sample_at(vec3f(asked[id].xy, 0));
          samples[id] = mat2x4f(vec4f(found.velocity.xy, found.fill, found.pressure), vec4f(found.surface, f32(i32(found.material)), 0, 0));
          let hit: RayHit = raycast(vec3f(asked[id].xy, 0), vec3f(asked[id].zw, 0), 10);
          hits[id] = vec4f(hit.normal, hit.distance);
        }`,
    });
    for (const each of [sim, plain]) await each.step(1e-4);
    const [samples, hits] = await Promise.all(
      [1, 2].map(async (at) => new Float32Array(await readBuffer(device, buffers[at]))),
    );
    const theirs = {
      hits: rays.map((_, at) =>
        hits[4 * at + 3] > 10 ? null : { normal: [...hits.subarray(4 * at, 4 * at + 2)], distance: hits[4 * at + 3] },
      ),
      samples: points.map((_, at) => {
        const [x, y, fill, pressure, surface, material] = samples.subarray(8 * at);
        return {
          velocity: [x, y],
          fill,
          pressure,
          surface: surface < -1e29 ? null : surface,
          material: ['water', 'oil'][material] ?? null,
        };
      }),
    };
    expectAlike(theirs, await ask(plain));
    for (const each of [sim, plain, ...buffers]) each.destroy();
  });
});

test("a dispatch's own names stay its own, and only one after the frame may ask", async () => {
  const sim = await Simulation.create(device, tank(2));
  const buffers = [0, 1, 2, 3].map(() => createStorage(device, 'own', 16));
  const code = `${buffers.map((_, at) => `@group(2) @binding(${at}) var<storage> own${at}: f32;`).join('')}
    struct Sample { speed: f32 }
    fn sample_at(x: f32) -> Sample { return Sample(x + own0 + own1 + own2 + own3); }
    // raycast(origin)
    fn visit(particle: ptr<function, Particle>, moment: Moment) { (*particle).velocity.x = sample_at(0.5).speed; }`;
  await sim.addDispatch({ after: 'frame', code, buffers });
  await sim.step(1e-4);
  expect((await sim.read()).velocities[0]).toBe(0.5);
  const early = 'fn visit(node: ptr<function, Node>, moment: Moment) { _ = sample_at((*node).position); }';
  await expect(sim.addDispatch({ after: 'grid', code: early })).rejects.toThrow(
    /sample_at works only .* after "frame"/,
  );
  for (const each of [sim, ...buffers]) each.destroy();
});

test('an empty scene has no answers', async () => {
  const scene = tank(2, { bodies: [] });
  for (const sim of [await Simulation.create(device, scene), await CpuSimulation.create(scene)]) {
    expect(await sim.raycast([{ origin: [0.1, 1], direction: [0, -1] }])).toEqual([null]);
    expect(await sim.sample([[0.1, 0.1]])).toMatchObject([{ fill: 0, surface: null }]);
    expect([await sim.raycast([]), await sim.sample([])]).toEqual([[], []]);
    sim.destroy();
  }
});

const ray = { origin: [0, 0], direction: [1, 0] };
test.each([
  ['raycast', ray, 'rays: must be an array'],
  ['raycast', [ray, null], 'rays[1]: must be an object'],
  ['raycast', [{ ...ray, origin: [0, 0, 0] }], 'rays[0].origin: must be 2 finite numbers'],
  ['raycast', [{ ...ray, direction: [0, 0] }], 'rays[0].direction'],
  ['raycast', [{ ...ray, maxDistance: NaN }], 'rays[0].maxDistance'],
  ['raycast', [{ ...ray, maxDistanc: 1 }], 'did you mean "maxDistance"'],
  ['raycast', [{ ...ray, material: 'watr' }], 'did you mean "water"'],
  ['raycast', Array(65_536).fill(ray), 'up to 65535'],
  ['sample', [0, 0], 'points[0]: must be 2 finite numbers'],
  ['sample', Float32Array.of(0, 0, 0, Infinity), 'points[1]'],
  ['sample', Float32Array.of(0, 0, 0), 'points[1]'],
])('%s refuses bad input %#', async (call, input, message) => {
  const sim = await CpuSimulation.create(tank(2));
  await expect(sim[call](input)).rejects.toMatchObject({
    name: 'SiltError',
    message: expect.stringContaining(message),
  });
});

test("a page's first question keeps its turn while its code loads, and its point if `record` overtakes it", async () => {
  const sim = await Simulation.create(device, tank(2));
  const down = [{ origin: [WIDTH / 2, 1], direction: [0, -1] }];
  const [expected] = await sim.raycast(down);
  loaded.answerOnGpu = undefined;
  const reused = structuredClone(down);
  const first = sim.raycast(reused);
  reused[0].origin[1] = 2;
  await sim.removeParticles({ shape: box(2, [-1, -1], [1, 1]) });
  expect(await first).toEqual([expected]);

  await sim.reset();
  loaded.answerOnGpu = undefined;
  const [overtaken, moved] = [sim.raycast(down), sim.setOrigin([5, 3])];
  submitPass(device, (pass) => sim.record(pass, 1e-4));
  expect((await overtaken)[0].distance).toBeCloseTo(expected.distance, 4);
  await moved;
  sim.destroy();
});
