import {
  GRAVITY,
  SLOPES,
  WALL_OFFSETS,
  isIncompressible,
  variants,
  within,
  type Case,
  type Check,
  type Point,
  type Series,
} from './case.ts';
import damFrontScene from './dam-front.json' with { type: 'json' };
import filmScene from './film.json' with { type: 'json' };
import { along, areaUnderSurface, frequencyOf, greatest, interpolate, lastSecond, mean } from './measure.ts';
import { ENDS, prepare, run, type Frame } from './run.ts';
import sloshingScene from './sloshing.json' with { type: 'json' };
import waveScene from './standing-wave.json' with { type: 'json' };
import tankScene from './tank.json' with { type: 'json' };
import { turn, turnBack } from './transform.ts';

const DENSITY = 1000;

/** Martin and Moyce (1952), figure 3, as digitised by the PySPH project: the front Z at the time T. */
const MEASURED_FRONT: Point[] = [
  [0.849, 1.245],
  [1.212, 1.443],
  [1.602, 1.884],
  [2.283, 2.689],
  [2.95, 3.728],
];
/** In T. The real gate took time to open; the Lethe project allows this much for it. */
const GATE_DELAY = 0.175;

function pressureAt(frames: readonly Frame[], height: number, band: number): number {
  const inBand = (frame: Frame): number[] =>
    along(frame, 1).flatMap((y, at) => (Math.abs(y - height) < band / 2 ? [frame.pressures[at]] : []));
  return mean(frames.flatMap(inBand));
}

export const tank: Case = async (rig) => {
  const depth = tankScene.bodies[0].shape.max[1];
  const hydrostatic = (below: number): number => DENSITY * GRAVITY * below;
  const depths = Array.from({ length: 12 }, (_, band) => ((band + 0.5) * depth) / 12);
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'ρ g h', reference: 'formula', points: [0, depth].map((h) => [h, hydrostatic(h)]) },
  ];
  const [levelShare, pressureShare] = isIncompressible(rig) ? [0.005, 0.02] : [0.02, 0.1];
  for (const offset of WALL_OFFSETS) {
    const frames = lastSecond(await run(rig, prepare(rig, tankScene, offset), tankScene.duration - 1));
    const level = 2 * mean(frames.map((frame) => mean(along(frame, 1))));
    const pressure = pressureAt(frames, depth / 2, depth / 6);
    checks.push(
      within(`level, offset ${offset} (m)`, level, depth, levelShare),
      within(`pressure at mid depth, offset ${offset} (Pa)`, pressure, hydrostatic(depth / 2), pressureShare),
    );
    series.push({
      label: `offset ${offset}`,
      points: depths.map((h) => [h, pressureAt(frames, depth - h, depth / 12)]),
    });
  }
  return { checks, plot: { x: 'depth (m)', y: 'pressure (Pa)', series } };
};

export const sloshing: Case = async (rig) => {
  const [width, height] = sloshingScene.bodies[0].shape.max;
  const columnWidth = sloshingScene.colliders[0].shape.max[0] / 12;
  const volume = (frame: Frame): number => areaUnderSurface(frame, columnWidth) / (width * height);
  // While spray flies, the area under the surface says little.
  const frames = (await run(rig, prepare(rig, sloshingScene), 3)).slice(1);
  const points = frames.map((frame): Point => [frame.time, volume(frame)]);
  const series: Series[] = [
    { label: 'volume kept', reference: 'formula', points: points.map(([time]) => [time, 1]) },
    { label: 'Silt', points },
  ];
  const kept = mean(lastSecond(frames).map(volume));
  return {
    checks: [within('volume in the tenth second over the first volume', kept, 1, isIncompressible(rig) ? 0.02 : 0.03)],
    plot: { x: 'time (s)', y: 'volume over first volume', series },
  };
};

export const damFront: Case = async (rig) => {
  const width = damFrontScene.bodies[0].shape.max[0];
  const checks: Check[] = [];
  const series: Series[] = [{ label: 'Martin and Moyce', reference: 'experiment', points: MEASURED_FRONT }];
  for (const offset of WALL_OFFSETS) {
    const scene = prepare(rig, damFrontScene, offset);
    const points = (await run(rig, scene)).map((frame): Point => [
      frame.time * Math.sqrt((2 * GRAVITY) / width) + GATE_DELAY,
      (greatest(along(frame, 0)) + scene.cellSize / 4) / width,
    ]);
    const ratios = MEASURED_FRONT.map(([time, front]) => interpolate(points, time) / front);
    const worst = ratios.reduce((most, ratio) => (Math.abs(ratio - 1) > Math.abs(most - 1) ? ratio : most));
    checks.push(within(`front over the experiment's at its worst, offset ${offset}`, worst, 1, 0.12));
    series.push({ label: `offset ${offset}`, points });
  }
  return { checks, plot: { x: 'T', y: 'front Z', series } };
};

export const standingWave: Case = async (rig) => {
  const [length, depth] = waveScene.bodies[0].shape.max;
  const k = Math.PI / length;
  const expected = Math.sqrt(GRAVITY * k * Math.tanh(k * depth));
  const frames = await run(rig, prepare(rig, waveScene));
  const points = frames.map((frame): Point => [frame.time, mean(along(frame, 0, 'velocities'))]);
  // The lowest mode holds this share of the mass, and all of it is pushed by the tilt.
  const amplitude = (((8 * Math.tanh(k * depth)) / (Math.PI ** 2 * k * depth)) * waveScene.gravity[0]) / expected;
  const series: Series[] = [
    {
      label: 'linear theory',
      reference: 'formula',
      points: points.map(([t]) => [t, amplitude * Math.sin(expected * t)]),
    },
    { label: 'Silt', points },
  ];
  return {
    checks: [within('ω (rad/s)', frequencyOf(points, 3 * expected), expected, 0.05)],
    plot: { x: 'time (s)', y: 'mean velocity (m/s)', series },
  };
};

export const film: Case = async (rig) => {
  const { density, viscosity } = filmScene.materials.syrup;
  const depth = filmScene.bodies[0].shape.max[1];
  const nusselt = (y: number): number => (density * filmScene.gravity[0] * y * (2 * depth - y)) / (2 * viscosity);
  const heights = Array.from({ length: 21 }, (_, index) => (index * depth) / 20);
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'Nusselt', reference: 'formula', points: heights.map((y) => [1000 * y, nusselt(y)]) },
  ];
  for (const [label, degrees] of variants(rig, SLOPES)) {
    const scene = turn(prepare(rig, filmScene), degrees);
    const frames = (await run(rig, scene, ENDS)).map((frame) => turnBack(frame, degrees));
    const [first, last] = [frames[0], frames.at(-1)!];
    // Layers of particles as they were laid, far from the ends of the film.
    const [x, y, u, laid] = [along(last, 0), along(last, 1), along(last, 0, 'velocities'), along(first, 1)];
    const layers: number[][] = [];
    laid.forEach(
      (height, at) =>
        x[at] > 0 && x[at] < 2 * depth && (layers[Math.floor((2 * height) / scene.cellSize)] ??= []).push(at),
    );
    const points = layers.map((layer): Point => [
      1000 * mean(layer.map((at) => y[at])),
      mean(layer.map((at) => u[at])),
    ]);
    checks.push(within(`surface speed, ${label} (m/s)`, points.at(-1)![1], nusselt(depth), 0.1));
    series.push({ label, points });
  }
  return { checks, plot: { x: 'height (mm)', y: 'speed (m/s)', series } };
};
