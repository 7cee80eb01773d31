// Bodies with `friction`.
import type { BodyInput, BodyState, Scene, ShapeInput } from 'silt-mpm';
import {
  between,
  GRAVITY,
  SLOPES,
  variants,
  within,
  type Case,
  type Check,
  type Point,
  type Rig,
  type Series,
} from './case.ts';
import { mean, slopeOf } from './measure.ts';
import { drive } from './run.ts';

const CELL = 0.01;
const ANGLE = Math.PI / 6;
const FRAME = 1 / 50;
/** Seconds. */
const DESCENT = 0.24;
const MATERIALS = { rubber: { type: 'elastic', youngModulus: 2e5 } } as const;
/** The formula for rolling is that of a rigid body. A soft one flattens, and that resists it. */
const HARD = { rubber: { type: 'elastic', youngModulus: 2e6 } } as const;

/** A plane vector in the rig's dimensions, turned against the grid. */
function vector({ dim }: Rig, [x, y]: Point, degrees = 0): number[] {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  return [cos * x - sin * y, sin * x + cos * y, 0].slice(0, dim);
}

export function brick(rig: Rig, center: Point, [x, y, z]: number[], degrees = 0): ShapeInput {
  const half = [x / 2, y / 2, z / 2].slice(0, rig.dim);
  const [cos, sin] = vector(rig, [1, 0], degrees / 2);
  const rotation = rig.dim === 2 ? degrees : [0, 0, sin, cos];
  return {
    type: 'box',
    min: half.map((each) => -each),
    max: half,
    pose: { position: vector(rig, center, degrees), rotation },
  };
}

function sceneOf(rig: Rig, bodies: Omit<BodyInput, 'material'>[], fields: Partial<Scene> = {}): Scene {
  const made = bodies.map((body, at) => ({ name: `body${at}`, material: 'rubber', ...body }));
  const weightless = { gravity: vector(rig, [0, 0]), materials: MATERIALS };
  return { dim: rig.dim, cellSize: CELL * rig.coarseness, ...weightless, bodies: made, ...fields };
}

function follow(rig: Rig, scene: Scene, duration: number): Promise<[time: number, bodies: BodyState[]][]> {
  return drive(rig, scene, async ({ simulation }) => {
    const frames: [number, BodyState[]][] = [[0, await simulation.bodies()]];
    for (let frame = 1; frame <= Math.round(duration / FRAME); frame++) {
      await simulation.step(FRAME);
      frames.push([frame * FRAME, await simulation.bodies()]);
    }
    return frames;
  });
}

/** The speed of a body down a pinned elastic slope of 30°, on which it starts at x = 0. */
async function speedsDownhill(rig: Rig, shape: ShapeInput, friction: number, degrees: number): Promise<Point[]> {
  const slope = brick(rig, [0.12, -0.02], [0.48, 0.04, 0.12], degrees);
  const gravity = vector(rig, [GRAVITY * Math.sin(ANGLE), -GRAVITY * Math.cos(ANGLE)], degrees);
  const materials = shape.type === 'box' ? MATERIALS : HARD;
  const scene = sceneOf(rig, [{ shape, friction }, { shape: slope }], { gravity, materials, pins: [{ shape: slope }] });
  const [x, y] = vector(rig, [1, 0], degrees);
  return (await follow(rig, scene, DESCENT)).map(([time, [{ velocity }]]) => [time, x * velocity[0] + y * velocity[1]]);
}

function line(label: string, acceleration: number): Series {
  return { label, reference: 'formula', points: [0, DESCENT].map((time) => [time, acceleration * time]) };
}

export const slidingBlock: Case = async (rig) => {
  const [friction, holding] = [0.3, 0.7];
  const expected = GRAVITY * (Math.sin(ANGLE) - friction * Math.cos(ANGLE));
  const [checks, series] = [[] as Check[], [line('g (sin θ − μ cos θ) t', expected)]];
  for (const [label, degrees] of variants(rig, SLOPES)) {
    const block = brick(rig, [0, 0.02], [0.12, 0.04, 0.08], degrees);
    const [sliding, held] = [
      await speedsDownhill(rig, block, friction, degrees),
      await speedsDownhill(rig, block, holding, degrees),
    ];
    const creep = mean(held.slice(held.length / 2).map(([, speed]) => speed));
    checks.push(
      within(`acceleration at μ = ${friction}, ${label} (m/s²)`, slopeOf(sliding), expected, 0.07),
      between(`speed at μ = ${holding}, ${label} (m/s)`, creep, 0, -0.01, 0.01),
    );
    series.push(
      { label: `μ = ${friction}, ${label}`, points: sliding },
      { label: `μ = ${holding}, ${label}`, points: held },
    );
  }
  return { checks, plot: { x: 'time (s)', y: 'speed (m/s)', series } };
};

export const rolling: Case = async (rig) => {
  const expected = (rig.dim === 2 ? 2 / 3 : 5 / 7) * GRAVITY * Math.sin(ANGLE);
  const [checks, series] = [[] as Check[], [line('rolling without slip', expected)]];
  for (const [label, degrees] of variants(rig, SLOPES)) {
    const points = await speedsDownhill(
      { ...rig, coarseness: 0.8 * rig.coarseness },
      { type: 'sphere', center: vector(rig, [0, 0.06], degrees), radius: 0.06 },
      0.4,
      degrees,
    );
    checks.push(within(`acceleration, ${label} (m/s²)`, slopeOf(points), expected, 0.07));
    series.push({ label, points });
  }
  return { checks, plot: { x: 'time (s)', y: 'speed (m/s)', series } };
};

export const bars: Case = async (rig) => {
  const speed = 0.5;
  const [first, second] = [-0.16, 0.15].map((x) => ({ shape: brick(rig, [x, 0], [0.3, 0.04, 0.04]), friction: 0.3 }));
  const frames = await follow(rig, sceneOf(rig, [{ ...first, velocity: vector(rig, [speed, 0]) }, second]), 0.16);
  const [struck, striker] = [1, 0].map((at) => frames.at(-1)![1][at]);
  const series = ['the one that strikes', 'the one at rest'].map((label, at) => {
    return { label, points: frames.map(([time, bodies]): Point => [time, bodies[at].velocity[0]]) };
  });
  const checks = [
    within('speed of the bar that was at rest (m/s)', struck.velocity[0], speed, 0.1),
    between('speed of the other (m/s)', striker.velocity[0], 0, -0.1 * speed, 0.1 * speed),
    between('gap at the end (m)', struck.position[0] - striker.position[0] - 0.3, 0.1 * speed, 0.02, 1),
    within(
      'momentum over the first',
      (struck.velocity[0] + striker.velocity[0]) / speed,
      1,
      rig.backend === 'cpu' ? 1e-10 : 1e-3,
    ),
  ];
  return { checks, plot: { x: 'time (s)', y: 'speed (m/s)', series } };
};

export const passing: Case = async (rig) => {
  const [checks, offset] = [[] as Check[], 0.03 + (CELL * rig.coarseness) / 4];
  for (const [label, degrees] of variants(rig, SLOPES)) {
    const bodies = [-1, 1].map((way) => ({
      ...{ shape: brick(rig, [-0.07 * way, offset * way], [0.1, 0.06, 0.06], degrees), friction: 0.5 },
      velocity: vector(rig, [way, 0], degrees),
    }));
    const [, last] = (await follow(rig, sceneOf(rig, bodies), 0.14)).at(-1)!;
    checks.push(
      within(
        `speed of the slower, ${label} (m/s)`,
        Math.min(...last.map(({ velocity }) => Math.hypot(...velocity))),
        1,
        0.01,
      ),
    );
  }
  return { checks };
};
