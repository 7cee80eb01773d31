import { planFrame, speedBound } from './plan.ts';
import type { ResolvedScene } from './resolve.ts';
import { countByBody } from './sample.ts';

export interface SceneSummary {
  particles: number;
  /** In the order of the scene's bodies. */
  particlesByBody: number[];
  /** In the first frame. */
  substepsPerFrame: number;
  timeStep: number;
  substepsPerBinning: number;
  /** The values that Silt works out where the scene is silent, by the path that would pin them. */
  derived: Record<string, number | number[]>;
}

export function summarizeScene(scene: ResolvedScene): SceneSummary {
  const particlesByBody = countByBody(scene);
  const plan = planFrame(scene, 1 / scene.fps, speedBound(scene, 1 / scene.fps));
  const moduli = scene.materials
    .filter(({ settings, stiffnessField }) => stiffnessField in settings)
    .map(({ name, settings, stiffnessField }) => [`materials.${name}.${stiffnessField}`, settings[stiffnessField]]);
  return {
    particles: particlesByBody.reduce((total, count) => total + count, 0),
    particlesByBody,
    substepsPerFrame: plan.substeps,
    timeStep: plan.dt,
    substepsPerBinning: Math.min(plan.binEvery, plan.substeps),
    derived: {
      origin: scene.origin.slice(0, scene.dim),
      maxSpeed: speedBound(scene, scene.duration),
      ...Object.fromEntries(moduli),
    },
  };
}
