// What `silt check` reports of a scene without running it: its particles, its time step, and the values that Silt derives.
import { speedBound } from '../mpm/cfl.ts';
import { choose, type Candidate } from '../mpm/choose.ts';
import { startingLevel } from '../mpm/stiffness.ts';
import { extremesOf } from '../scene/energy.ts';
import { fromMiddle, toGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { countByBody } from '../scene/sample.ts';
import type { MeshReading } from '../shapes/shape.ts';
import { candidatesFor } from './candidates.ts';
import { limitOf, worstTiming, type Limit } from './cost.ts';

export interface SceneSummary {
  particles: number;
  /** In the order of the scene's bodies. */
  particlesByBody: number[];
  /** Given points that lie in a collider, and particles that found no room beside one. */
  droppedByBody: number[];
  /** What each mesh was taken for, by the path of its shape. */
  meshes: Record<string, MeshReading>;
  /** In the first frame. */
  substepsPerFrame: number;
  /** Once the material has fallen as far as it can. */
  fullSubstepsPerFrame: number;
  timeStep: number;
  substepsPerBinning: number;
  limit: Limit;
  /** The values that Silt works out where the scene is silent, by the path that would pin them. */
  derived: Record<string, number | number[]>;
}

function firstFrame(scene: ResolvedScene, room: number): Candidate {
  const worst = worstTiming(scene, 1 / scene.fps);
  const candidates = candidatesFor(scene, { worst, contactLimit: worst.speedLimit, sweeps: [], room });
  const [min, max] = [scene.bounds.min, scene.bounds.max].map((corner) => fromMiddle(toGrid(scene, corner)));
  const fastest = scene.bodies.length > 0 ? extremesOf(scene).bodySpeed : 0;
  return choose(candidates, { fastest, bounds: { min, max }, asleep: 0, level: startingLevel(scene) });
}

function meshReadings({ bodies, colliders, pins, emitters, sinks, probes }: ResolvedScene): SceneSummary['meshes'] {
  const readings: SceneSummary['meshes'] = {};
  for (const [list, items] of Object.entries({ bodies, colliders, pins, emitters, sinks, probes })) {
    items.forEach(({ shape: { geometry } }, at) => {
      if (geometry.takenFor) readings[`${list}[${at}].shape`] = geometry.takenFor;
    });
  }
  return readings;
}

export function summarizeScene(scene: ResolvedScene): SceneSummary {
  const counts = countByBody(scene);
  const particlesByBody = counts.map(({ count }) => count);
  const particles = particlesByBody.reduce((total, count) => total + count, 0);
  const { timing, scene: first } = firstFrame(scene, particles);
  const moduli = scene.materials
    .filter(({ settings, stiffnessField }) => stiffnessField in settings)
    .map(({ name, settings, stiffnessField }) => [`materials.${name}.${stiffnessField}`, settings[stiffnessField]]);
  return {
    particles,
    particlesByBody,
    droppedByBody: counts.map(({ dropped }) => dropped),
    meshes: meshReadings(scene),
    substepsPerFrame: timing.substeps,
    fullSubstepsPerFrame: worstTiming(scene, 1 / scene.fps).substeps,
    timeStep: timing.dt,
    substepsPerBinning: Math.min(timing.binEvery, timing.substeps),
    limit: limitOf(first, timing),
    derived: {
      origin: scene.origin.slice(0, scene.dim),
      maxSpeed: speedBound(scene, scene.duration),
      ...Object.fromEntries(moduli),
    },
  };
}
