// Fluids with a yield stress, and with a surface tension.
import type { Scene } from 'silt-mpm';
import { between, variants, WALL_OFFSETS, within, type Case, type Check, type Point, type Series } from './case.ts';
import { along, greatest, mean, slopeOf } from './measure.ts';
import plates from './poiseuille.json' with { type: 'json' };
import { ENDS, prepare, run, type Frame } from './run.ts';

export const bingham: Case = async (rig) => {
  const [{ density, viscosity }, gap] = [plates.materials.syrup, plates.bodies[0].shape.max[1]];
  const [drive, plug] = [density * plates.gravity[0], 0.4 * gap];
  const speedAt = (y: number): number =>
    (drive * ((gap - plug) ** 2 / 4 - Math.max(Math.abs(y - gap / 2) - plug / 2, 0) ** 2)) / (2 * viscosity);
  const heights = Array.from({ length: 41 }, (_, index) => (index * gap) / 40);
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'Bingham', reference: 'formula', points: heights.map((y) => [1000 * y, speedAt(y)]) },
  ];
  const materials = { syrup: { ...plates.materials.syrup, yieldStress: (drive * plug) / 2 } };
  for (const offset of variants(rig, WALL_OFFSETS)) {
    const last = (await run(rig, prepare(rig, { ...plates, materials, duration: 0.4 }, offset), ENDS)).at(-1)!;
    const [y, u] = [along(last, 1), along(last, 0, 'velocities')];
    const points = y.map((height, at): Point => [Math.abs(height - gap / 2), u[at]]);
    const speed = mean(points.filter(([off]) => off < plug / 4).map(([, each]) => each));
    // Outside the plug, the root of the speed that is lacking grows in a line from the plug's edge.
    const line = points
      .filter(([, each]) => each < 0.9 * speed)
      .map(([off, each]): Point => [Math.sqrt(speed - each), off]);
    const edge = mean(line.map(([, off]) => off)) - slopeOf(line) * mean(line.map(([root]) => root));
    checks.push(
      within(`the plug's speed, offset ${offset} (m/s)`, speed, speedAt(gap / 2), 0.1),
      within(`the plug's width, offset ${offset} (mm)`, 2000 * edge, 1000 * plug, 0.1),
    );
    const profile = y.map((height, at): Point => [1000 * height, u[at]]).sort(([a], [b]) => a - b);
    series.push({
      label: `offset ${offset}`,
      points: profile.filter((_, at) => at % Math.ceil(profile.length / 64) === 0),
    });
  }
  return { checks, plot: { x: 'height (mm)', y: 'speed (m/s)', series } };
};

/** Its slopes put under half the yield stress on the floor. */
export const mudHeap: Case = async (rig) => {
  const heap: Scene = {
    ...{ dim: 2, cellSize: 0.01, duration: 3, fps: 20 },
    materials: { mud: { type: 'fluid', density: 1800, viscosity: 5, yieldStress: 300 } },
    bodies: [{ material: 'mud', shape: { type: 'polygon', vertices: [-0.12, 0, 0.12, 0, 0, 0.05] } }],
    colliders: [{ shape: { type: 'plane', point: [0, 0], normal: [0, 1] }, boundary: 'stick' }],
  };
  const frames = await run(rig, prepare(rig, heap));
  const points = frames.map((frame): Point => [frame.time, 1000 * mean(along(frame, 1))]);
  const creep = -slopeOf(points.filter(([time]) => time >= 2)) / points.at(-1)![1];
  return {
    checks: [between('share of its height that it loses in the third second', creep, 0, -0.001, 0.001)],
    plot: { x: 'time (s)', y: 'mean height (mm)', series: [{ label: 'the heap', points }] },
  };
};

export const drop: Case = async (rig) => {
  const { dim } = rig;
  const [cellSize, density, surfaceTension] = [1.25e-4 * rig.coarseness, 1000, 0.072];
  const shape = { type: 'capsule', center: Array(dim).fill(0), radius: 2.2e-3, height: 6e-4 } as const;
  const materials = { water: { type: 'fluid', surfaceTension } } as const;
  const scene: Scene = {
    dim,
    cellSize,
    gravity: shape.center,
    duration: 0.08,
    fps: 1000,
    materials,
    bodies: [{ material: 'water', shape }],
  };
  const frames = await run(rig, scene);
  const volume = frames[0].count * (cellSize / 2) ** dim;
  const radius = (volume / (dim === 2 ? Math.PI : (4 * Math.PI) / 3)) ** (1 / dim);
  const spread = (values: number[]): number => mean(values.map((value) => value ** 2)) - mean(values) ** 2;
  const points = frames.map((frame): Point => [frame.time, spread(along(frame, 1)) / spread(along(frame, 0)) - 1]);
  const crossings = points.slice(1).flatMap(([time, stretch], at) => {
    const [earlier, before] = points[at];
    return before * stretch < 0 ? [earlier + ((time - earlier) * before) / (before - stretch)] : [];
  });
  const inner = (frame: Frame): number[] =>
    Array.from(frame.pressures).filter(
      (_, at) => Math.hypot(...frame.positions.subarray(dim * at, dim * (at + 1))) < radius / 2,
    );
  const period = 2 * Math.PI * Math.sqrt((density * radius ** 3) / ((dim === 2 ? 6 : 8) * surfaceTension));
  const drift = greatest(Array.from({ length: dim }, (_, axis) => Math.abs(mean(along(frames.at(-1)!, axis)))));
  return {
    checks: [
      within(
        "pressure over Laplace's",
        (mean(frames.slice(1).flatMap(inner)) * radius) / ((dim - 1) * surfaceTension),
        1,
        0.1,
      ),
      within("period over Rayleigh's", (crossings[2] - crossings[0]) / period, 1, 0.1),
      between('drift over its radius', drift / radius, 0, 0, 0.1),
    ],
    plot: { x: 'time (s)', y: 'stretch', series: [{ label: 'the drop', points }] },
  };
};
