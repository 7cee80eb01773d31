// What sets the number of substeps, and what would lower it.
import { costlyFields } from '../materials/index.ts';
import { FLOW_COURANT, frameTiming, speedBound, stepRate, type Timing } from '../mpm/cfl.ts';
import { longestStep } from '../mpm/projection/limits.ts';
import { presentMaterials, type ResolvedScene } from '../scene/resolved.ts';

/** The frame that `cost` and `maxSubsteps` count substeps for, in seconds. */
export const GAME_FRAME = 1 / 60;

/** Of `seconds` in which material reaches the greatest speed that the scene allows for. */
export function worstTiming(scene: ResolvedScene, seconds: number): Timing {
  return frameTiming(scene, seconds, speedBound(scene, seconds));
}

export interface Limit {
  /** In the scene: what asks for the most substeps, and the field of it that does. */
  owner: string;
  path: string;
  advice: string;
}

/** The material's rate and the speed bound's are added, so this is the larger of the two, unless `maxTimeStep` is shorter. */
export function limitOf(scene: ResolvedScene, { speedLimit, stableStep }: Timing): Limit {
  const { cellSize, maxTimeStep } = scene;
  if (maxTimeStep < stableStep && maxTimeStep === scene.diffusionStep) {
    const { name } = scene.attributes.reduce((most, each) => (each.diffusivity > most.diffusivity ? each : most));
    return { owner: `diffusion.${name}`, path: `diffusion.${name}`, advice: 'lower it' };
  }
  if (maxTimeStep < stableStep) return { owner: 'maxTimeStep', path: 'maxTimeStep', advice: 'raise it' };
  let most = speedLimit / (FLOW_COURANT * cellSize);
  let limit = { owner: 'maxSpeed', path: 'maxSpeed', advice: "lower it or the scene's velocities and gravity" };
  if (scene.solver === 'incompressible') {
    const { owner = limit.owner, path = owner } = longestStep(scene, speedLimit);
    return owner === limit.owner ? limit : { owner, path, advice: 'lower it' };
  }
  for (const material of presentMaterials(scene)) {
    const rate = stepRate(material, cellSize);
    if (rate < most) continue;
    const fields = costlyFields(material, stepRate({ ...material, diffusivity: 0 }, cellSize) < rate / 2);
    const owner = `materials.${material.name}`;
    limit = { owner, path: `${owner}.${fields[0]}`, advice: `lower its ${fields.join(' or ')}, raise its density` };
    most = rate;
  }
  return limit;
}
