// Bodies that are a little lighter than water. They rise only if the water flows around them freely.
import type { Scene } from 'silt-mpm';
import { between, GRAVITY, within, type Case } from './case.ts';
import { along, mean } from './measure.ts';
import discScene from './rising-disc.json' with { type: 'json' };
import jellyScene from './rising-jelly.json' with { type: 'json' };
import { ENDS, prepare, run, type Frame } from './run.ts';
import { inTheRound } from './transform.ts';

/** Over the water that the body displaces. The tank's walls raise it from 1 for a disc, and from 0.5 for a ball. */
const ADDED_MASS = { 2: 1.4, 3: 0.55 };
const RELATIVE_DENSITY = 0.9;
/** Millimetres: half of what a disc would rise. These bodies are only 5 and 8 cells across. */
const LEAST_RISE = 35;

/** In millimetres, with no drag. */
function freeRise(dim: 2 | 3, seconds: number): number {
  return (1000 * ((1 - RELATIVE_DENSITY) * GRAVITY * seconds ** 2)) / (2 * (RELATIVE_DENSITY + ADDED_MASS[dim]));
}

export const risingDisc: Case = async (rig) => {
  const rise = async (file: object): Promise<[millimetres: number, substeps: number]> => {
    let substeps = 0;
    const [first, last] = await run(rig, inTheRound(prepare(rig, file), rig.dim), ENDS, async (simulation) => {
      ({ substeps } = await simulation.stats());
    });
    return [1000 * (last.colliders[1].position[1] - first.colliders[1].position[1]), substeps];
  };
  const [alone, few] = await rise({ ...discScene, bodies: discScene.bodies.slice(0, 1) });
  const [beside, many] = await rise(discScene);
  const expected = freeRise(rig.dim, discScene.duration);
  return {
    checks: [
      between('rise (mm)', alone, expected, LEAST_RISE, expected),
      between('substeps with the rubber over those without', many / few, 5, 5, Infinity),
      within('rise with the rubber over that without', beside / alone, 1, 0.2),
    ],
  };
};

export const risingJelly: Case = async (rig) => {
  const height = (frame: Frame): number => 1000 * mean(along(frame, 1).filter((_, at) => frame.materials[at] === 1));
  const expected = freeRise(rig.dim, jellyScene.duration);
  const rise = async (scene: Scene): Promise<number> => {
    const [first, last] = await run(rig, inTheRound(scene, rig.dim), ENDS);
    return height(last) - height(first);
  };
  const coarse = await rise(prepare(rig, jellyScene));
  const checks = [between('rise (mm)', coarse, expected, LEAST_RISE, expected)];
  if (rig.brief) return { checks };
  const fine = await rise(prepare({ ...rig, coarseness: rig.coarseness / 2 }, jellyScene));
  return { checks: [...checks, between('rise with cells half as large (mm)', fine, expected, coarse, expected)] };
};
