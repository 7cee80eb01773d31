// What walls and free bodies must do, at any resolution. The tests run these coarse, and test/world/figures.ts fine.
import type { Scene, Simulator } from 'silt-mpm';

export interface Size {
  dim: 2 | 3;
  cellSize: number;
}

export type Create = (scene: Scene) => Promise<Simulator>;

const G = 9.81;
const water = { water: { type: 'fluid' } } as const;
const sand = { sand: { type: 'sand' } } as const;
/** The water is unused. With it, a scene has the shaders of other tests' scenes, and the driver compiles them once. */
export const softJelly = { ...water, jelly: { type: 'elastic', youngModulus: 2e4 } } as const;

/** Every wall lies off the grid lines. */
function frame({ dim, cellSize }: Size) {
  const v = (...vector: number[]) => vector.slice(0, dim);
  const box = (min: number[], max: number[]) => ({ type: 'box', min: v(...min), max: v(...max) }) as const;
  return { v, box, base: { dim, cellSize, origin: v(0.37 * cellSize, 0.61 * cellSize, 0.83 * cellSize) } };
}

async function points(sim: Simulator, dim: number): Promise<number[][]> {
  const { count, positions } = await sim.read();
  return Array.from({ length: count }, (_, at) =>
    [0, 1, 2].map((axis) => (axis < dim ? positions[dim * at + axis] : 0)),
  );
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The faces of a profile of [radius, y] pairs turned about y; in 2D, the profile and its mirror image as lines. */
function turned(profile: number[][], thickness: number, dim: number) {
  if (dim === 2) {
    const mirrored = profile.map(([x, y]) => [-x, y]);
    const lines = profile[0][0] === 0 ? [[...mirrored.reverse(), ...profile]] : [mirrored, profile];
    return lines.map((line) => ({ type: 'polygon', vertices: line.flat(), thickness }) as const);
  }
  const sides = 48;
  const corner = ([radius, y]: number[], side: number) => {
    const angle = (2 * Math.PI * side) / sides;
    return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
  };
  const vertices = profile.slice(1).flatMap((high, at) =>
    Array.from({ length: sides }, (_, side) => {
      const [a, b, c, d] = [profile[at], high].flatMap((ring) => [corner(ring, side), corner(ring, side + 1)]);
      return [a, b, c, b, d, c].flat();
    }).flat(),
  );
  return [{ type: 'mesh', vertices, thickness } as const];
}

/** Water in a cup whose walls are a fifth of a cell thick. A carried one swings sideways and up, and tips. */
export async function thinCup(create: Create, size: Size, { carried = false, faces = false, seconds = 5 } = {}) {
  const { dim, cellSize } = size;
  const { v, base } = frame(size);
  const [radius, depth, height, thickness] = [0.06, 0.1, 0.2, cellSize / 5];
  const round = (grown: number, low: number, high: number) =>
    ({ type: 'cylinder', center: v(0, (low + high) / 2, 0), radius: radius + grown, height: high - low }) as const;
  const middle = [radius + thickness / 2, -thickness / 2];
  const [shape] = faces
    ? turned([[0, middle[1]], middle, [middle[0], height]], thickness, dim)
    : [{ ...round(thickness, -thickness, height), thickness }];
  const oscillation = { amplitude: v(0.2, 0.1, 0.1), angle: dim === 2 ? 5 : [0, 0, 5], frequency: 0.5, ramp: 1 };
  const sim = await create({
    ...base,
    materials: water,
    bodies: [{ material: 'water', shape: round(0, 0, depth) }],
    colliders: [{ shape, ...(carried && { oscillation }) }],
  });
  const start = await points(sim, dim);
  const [{ position: from }] = await sim.colliders();
  for (let second = 0; second < seconds; second++) await sim.step(1);
  // After whole seconds the cup is upright.
  const [{ position: to }] = await sim.colliders();
  const now = (await points(sim, dim)).map((point) => point.map((x, axis) => x - (to[axis] ?? 0) + (from[axis] ?? 0)));
  const held = now.filter(([x, y, z]) => Math.hypot(x, z) < radius && y > 0 && y < height);
  sim.destroy();
  const level = mean(held.map(([, y]) => y)) / mean(start.map(([, y]) => y));
  return { particles: start.length, kept: held.length / start.length, level };
}

/** Sand in a funnel a fifth of a cell thick. A grain has seeped if it is ever outside the wall above the spout. */
export async function funnel(create: Create, size: Size, seconds = 1) {
  const { dim, cellSize } = size;
  const { v, base } = frame(size);
  const [spout, top] = [0.03, 0.25];
  const wallAt = (y: number) => spout + 0.6 * y;
  const walls = turned([0, top].map((y) => [wallAt(y), y]), cellSize / 5, dim); // prettier-ignore
  const sim = await create({
    ...base,
    materials: sand,
    bodies: [{ material: 'sand', shape: { type: 'cylinder', center: v(0, 0.17, 0), radius: 0.08, height: 0.14 } }],
    colliders: walls.map((shape) => ({ shape, friction: 0.3 })),
    sinks: [{ shape: { type: 'plane', point: v(0, -0.05, 0), normal: v(0, 1, 0) } }],
  });
  let seeped = 0;
  for (let frame = 0; frame < 50 * seconds; frame++) {
    await sim.step(0.02);
    const outside = (await points(sim, dim)).filter(([x, y, z]) => y > 0 && Math.hypot(x, z) > wallAt(y));
    seeped = Math.max(seeped, outside.length);
  }
  const { particles, removed } = await sim.stats();
  sim.destroy();
  return { particles: particles + removed, seeped, poured: removed / (particles + removed) };
}

/** A blade a fifth of a cell thick, and taller than any grain can fly, is driven through a heap at 10 m/s. */
export async function paddle(create: Create, size: Size) {
  const { dim, cellSize } = size;
  const { v, box, base } = frame(size);
  const sim = await create({
    ...base,
    materials: sand,
    bodies: [{ material: 'sand', shape: box([0, 0, -0.04], [0.16, 0.08, 0.04]) }],
    colliders: [
      { shape: box([-0.02 - cellSize / 5, -2, -2], [-0.02, 2, 2]), velocity: v(10, 0, 0) },
      { shape: { type: 'plane', point: v(0, 0, 0), normal: v(0, 1, 0) }, friction: 0.6 },
    ],
  });
  for (let frame = 0; frame < 3; frame++) await sim.step(1 / 60);
  const [[{ position }], grains] = [await sim.colliders(), await points(sim, dim)];
  sim.destroy();
  return { particles: grains.length, passed: grains.filter(([x, y]) => x < position[0] || y < 0).length };
}

/** The force of settled water on its tank, over the water's weight. */
export async function tankLoad(create: Create, size: Size) {
  const { dim } = size;
  const { box, base } = frame(size);
  const sim = await create({
    ...base,
    materials: water,
    bodies: [{ material: 'water', shape: box([0, 0, 0], [0.12, 0.1, 0.06]) }],
    colliders: [{ shape: box([0, 0, 0], [0.12, 0.3, 0.06]), container: true }],
    settle: true,
  });
  await sim.step(0.1);
  await sim.step(1 / 30);
  const [[{ force }], { particles }] = [await sim.colliders(), await sim.stats()];
  sim.destroy();
  return { particles, load: -force[1] / (1000 * G * 0.12 * 0.1 * (dim === 3 ? 0.06 : 1)) };
}

/** A free ball hits jelly off centre in empty space. Gives the jelly's share of the momentum, and the sum's error. */
export async function ballOnJelly(create: Create, size: Size, density: number) {
  const { dim, cellSize } = size;
  const { v, box, base } = frame(size);
  const radius = 0.03;
  const sim = await create({
    ...base,
    gravity: v(0, 0, 0),
    materials: softJelly,
    bodies: [{ material: 'jelly', shape: box([-0.04, -0.04, -0.04], [0.04, 0.04, 0.04]) }],
    colliders: [
      { shape: { type: 'sphere', center: v(-0.08, 0.02, 0.01), radius }, density, velocity: v(1, 0, 0), friction: 0.5 },
    ],
  });
  await sim.step(0.1);
  const [[{ velocity }], { count, velocities }] = [await sim.colliders(), await sim.read()];
  sim.destroy();
  const ratio = (1000 * (cellSize / 2) ** dim) / (density * Math.PI * radius ** dim * (dim === 3 ? 4 / 3 : 1));
  const jelly = velocity.map(
    (_, axis) => ratio * [...velocities].reduce((sum, x, at) => (at % dim === axis ? sum + x : sum), 0),
  );
  const error = Math.hypot(...velocity.map((speed, axis) => speed + jelly[axis] - (axis === 0 ? 1 : 0)));
  return { particles: count, share: jelly[0], error };
}

/** A raft of a tenth of water's density, dropped on it askew. Over its last second: its draught, and how fast it bobs and drifts. */
export async function lightRaft(create: Create, size: Size, seconds = 3) {
  const { dim } = size;
  const { box, base } = frame(size);
  const [depth, height] = [0.1, 0.06];
  const tilt = dim === 2 ? 5 : [0, 0, Math.sin(Math.PI / 72), Math.cos(Math.PI / 72)];
  const raft = { ...box([-0.08, depth + 0.01, -0.06], [0.08, depth + 0.01 + height, 0.06]), pose: { rotation: tilt } };
  const sim = await create({
    ...base,
    materials: water,
    bodies: [{ material: 'water', shape: box([-0.16, 0, -0.1], [0.16, depth, 0.1]) }],
    colliders: [
      { shape: raft, density: 100 },
      { shape: box([-0.16, 0, -0.1], [0.16, 0.5, 0.1]), container: true },
    ],
  });
  await sim.step(seconds - 1);
  const states = [];
  for (let frame = 0; frame < 30; frame++) {
    await sim.step(1 / 30);
    states.push((await sim.colliders())[0]);
  }
  const { particles, clampedSpeeds } = await sim.stats();
  sim.destroy();
  const draught = height / 10;
  const level = depth + draught * (0.16 / 0.32) * (dim === 3 ? 0.12 / 0.2 : 1);
  return {
    particles,
    clampedSpeeds,
    heightError: mean(states.map(({ position }) => position[1])) - (level - draught + height / 2),
    topRise: Math.max(...states.map(({ velocity }) => Math.abs(velocity[1]))),
    meanSpeed: mean(states.map(({ velocity }) => Math.hypot(...velocity))),
  };
}
