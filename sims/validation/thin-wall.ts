// A wall far thinner than a cell, with water on both sides. What happens on one side must not reach the other.
import { between, SLOPES, variants, WALL_OFFSETS, type Case, type Check, type Point, type Series } from './case.ts';
import { greatest, mean } from './measure.ts';
import { prepare, run, type Frame } from './run.ts';
import wallScene from './thin-wall.json' with { type: 'json' };
import { turn } from './transform.ts';

const [STILL, STREAM] = [0, 1];

/** The root of the mean square. */
function speedOf({ dim, materials, velocities }: Frame, material: number): number {
  const own = Array.from(velocities).filter((_, at) => materials[Math.floor(at / dim)] === material);
  return Math.sqrt(dim * mean(own.map((speed) => speed ** 2)));
}

export const thinWall: Case = async (rig) => {
  const [checks, series]: [Check[], Series[]] = [[], []];
  const places = [
    ...WALL_OFFSETS.map((offset) => [`offset ${offset}`, 0, offset] as const),
    [...SLOPES[1], 0] as const,
  ];
  for (const [label, degrees, offset] of variants(rig, places)) {
    const frames = (await run(rig, turn(prepare(rig, wallScene, offset), degrees))).slice(1);
    const points = frames.map((frame): Point => [frame.time, speedOf(frame, STILL) / speedOf(frame, STREAM)]);
    const most = greatest(points.map(([, ratio]) => ratio));
    checks.push(between(`still side's speed over the stream's, ${label}`, most, 0, 0, 0.01));
    series.push({ label, points });
  }
  return { checks, plot: { x: 'time (s)', y: "still side's speed over the stream's", series } };
};
