// Rough and long flows must keep their volume, which is measured from positions.
import type { Scene } from 'silt-mpm';
import { between, isIncompressible, within, type Case, type Check, type Point } from './case.ts';
import drumScene from './drum.json' with { type: 'json' };
import { along, mean } from './measure.ts';
import pumpScene from './pump.json' with { type: 'json' };
import { drive, ENDS, prepare, run, type Frame } from './run.ts';
import shakenScene from './shaken-sand.json' with { type: 'json' };
import sieveScene from './sieve.json' with { type: 'json' };
import { inTheRound } from './transform.ts';

/** The depth of a level bed with the same centre of mass. */
const levelOf = (frame: Frame): number => 2 * mean(along(frame, 1));

function reportedVolume(frame: Frame, measured: number): Check {
  return within('mean of volumeRatios over that', mean([...frame.volumeRatios]) / measured, 1, 0.05);
}

export const shakenSand: Case = async (rig) => {
  const scene = prepare(rig, shakenScene);
  const [[width, depth], height] = [shakenScene.bodies[0].shape.max, shakenScene.colliders[0].shape.max[1]];
  const bedAfter = (seconds: number): Promise<Frame> =>
    drive(rig, scene, async ({ simulation, advance, frame }) => {
      await advance(seconds);
      simulation.moveCollider('bucket', { position: [width / 2, height / 2, 0].slice(0, rig.dim) });
      await advance(0.6);
      return frame();
    });
  const bed = await bedAfter(shakenScene.duration);
  const early = levelOf(bed) / depth;
  const checks = [between('height over the first, after 6 s', early, 1, 0.95, 1.1), reportedVolume(bed, early)];
  if (rig.brief) return { checks };
  const late = levelOf(await bedAfter(30)) / depth;
  checks.push(between('height over the first, after 30 s', late, 1, 0.95, 1.1));
  return { checks: [...checks, within('height after 30 s over that after 6 s', late / early, 1, 0.03)] };
};

export const sieve: Case = (rig) =>
  drive(rig, prepare(rig, sieveScene), async ({ simulation, advance, frame }) => {
    const { min, max } = sieveScene.bodies[0].shape;
    const level = async (seconds: number): Promise<number> => {
      await advance(seconds);
      return levelOf(await frame()) / (max[1] - min[1]);
    };
    await advance(sieveScene.duration);
    for (const { name } of sieveScene.colliders) if (name) simulation.removeCollider(name);
    const early = await level(3);
    const share = isIncompressible(rig) ? 0.02 : 0.05;
    const checks = [
      within('level over the true one, after 3 s', early, 1, share),
      reportedVolume(await frame(), early),
    ];
    if (!rig.brief) checks.push(within('level over the true one, after 8 s', await level(5), 1, 0.02));
    return { checks };
  });

export const pump: Case = async (rig) => {
  const [[width, depth], { rate, stop }] = [pumpScene.bodies[0].shape.max, pumpScene.emitters[0]];
  const last = (await run(rig, prepare(rig, pumpScene), ENDS)).at(-1)!;
  return { checks: [within('level (m)', levelOf(last), depth + (rate * stop) / width, 0.05)] };
};

/** The share of a disc or a ball of radius 1 that lies beyond a flat cut, if its centre of mass is this far out. */
function shareWithCentroid(distance: number, dim: 2 | 3): number {
  const slices = Array.from({ length: 2000 }, (_, at): Point => {
    const x = 1 - (at + 0.5) / 1000;
    return [x, (1 - x * x) ** ((dim - 1) / 2)];
  });
  let [volume, moment, total] = [0, 0, 0];
  for (const [x, area] of slices) {
    total += area;
    if (moment >= distance * volume) [volume, moment] = [volume + area, moment + x * area];
  }
  return volume / total;
}

/** The heap's slope is nearly flat, so its centre of mass gives its volume. */
export const drum: Case = async (rig) => {
  const [wall] = drumScene.colliders;
  const turning = { ...wall, angularVelocity: rig.dim === 2 ? wall.angularVelocity : [0, 0, wall.angularVelocity] };
  const scene = inTheRound(prepare(rig, { ...drumScene, colliders: [turning] }), rig.dim) as Scene;
  const frames = await run(rig, scene, drumScene.duration - 1);
  const [first, ...last] = frames.map((frame) => {
    return shareWithCentroid(Math.hypot(mean(along(frame, 0)), mean(along(frame, 1))) / wall.shape.radius, rig.dim);
  });
  return { checks: [between('volume in the last second over the first', mean(last) / first, 1, 0.95, 1.1)] };
};
