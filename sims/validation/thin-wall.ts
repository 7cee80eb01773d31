// A wall far thinner than a cell, with water on both sides. What happens on one side must not reach the other.
import type { Scene } from 'silt-mpm';
import {
  between,
  isIncompressible,
  SLOPES,
  variants,
  WALL_OFFSETS,
  type Case,
  type Check,
  type Point,
  type Series,
} from './case.ts';
import { along, greatest, mean } from './measure.ts';
import { prepare, run, type Frame } from './run.ts';
import wallScene from './thin-wall.json' with { type: 'json' };
import { turn, turnBack } from './transform.ts';

const [STILL, STREAM] = [0, 1];

/** The root of the mean square. */
function speedOf({ dim, materials, velocities }: Frame, material: number): number {
  const own = Array.from(velocities).filter((_, at) => materials[Math.floor(at / dim)] === material);
  return Math.sqrt(dim * mean(own.map((speed) => speed ** 2)));
}

/** The still water's mean velocity along the wall, within two cells of it. */
function driftOf(frame: Frame, cellSize: number): number {
  const [x, y] = [along(frame, 0), along(frame, 1)];
  const isBeside = (at: number): boolean => frame.materials[at] === STILL && x[at] > 0 && y[at] > -2 * cellSize;
  return mean(along(frame, 0, 'velocities').filter((_, at) => isBeside(at)));
}

export const thinWall: Case = async (rig) => {
  const [checks, series]: [Check[], Series[]] = [[], []];
  const places = [
    ...WALL_OFFSETS.map((offset) => [`offset ${offset}`, 0, offset] as const),
    [...SLOPES[1], 0] as const,
  ];
  for (const [label, degrees, offset] of variants(rig, places)) {
    const scene = turn(prepare(rig, wallScene, offset), degrees);
    const framesOf = async (each: Scene): Promise<Frame[]> =>
      (await run(rig, each)).slice(1).map((frame) => turnBack(frame, degrees));
    const frames = await framesOf(scene);
    // On the explicit solver a pond stirs by about 1 cm/s of itself. So there, what counts is the drift that the stream adds.
    const late = {
      ...scene,
      emitters: scene.emitters!.map((emitter) => ({ ...emitter, start: 2 * wallScene.duration })),
    };
    const alone = isIncompressible(rig) ? undefined : await framesOf(late);
    const still = (frame: Frame, at: number): number =>
      alone ? Math.abs(driftOf(frame, scene.cellSize) - driftOf(alone[at], scene.cellSize)) : speedOf(frame, STILL);
    const points = frames.map((frame, at): Point => [frame.time, still(frame, at) / speedOf(frame, STREAM)]);
    const most = greatest(points.map(([, ratio]) => ratio));
    checks.push(between(`still side's speed over the stream's, ${label}`, most, 0, 0, 0.01));
    series.push({ label, points });
  }
  return { checks, plot: { x: 'time (s)', y: "still side's speed over the stream's", series } };
};
