import { cachedByObject } from '../math/records.ts';
import { speedBound } from '../mpm/cfl.ts';
import { choose, type Candidate } from '../mpm/choose.ts';
import { startingLevel } from '../mpm/stiffness.ts';
import { extremesOf } from '../scene/energy.ts';
import { fromMiddle, toGrid } from '../scene/lattice.ts';
import { loadParts } from '../scene/on-demand.ts';
import { resolveValid, withSolver } from '../scene/resolve.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { countByBody } from '../scene/sample.ts';
import { mayTurnExplicit, type Solver } from '../scene/solver.ts';
import { sceneSchema, type Scene } from '../scene/schema.ts';
import { sceneError, validate } from '../scene/validate.ts';
import type { MeshReading } from '../shapes/shape.ts';
import { withinBudget } from './budget.ts';
import { candidatesFor } from './candidates.ts';
import { limitOf, worstTiming, type Limit } from './cost.ts';

export const MAX_SUBSTEPS_PER_FRAME = 100_000;

function firstFrame(scene: ResolvedScene, room: number): Candidate {
  const worst = worstTiming(scene, 1 / scene.fps);
  const candidates = candidatesFor(scene, { worst, contactLimit: worst.speedLimit, sweeps: [], room });
  const [min, max] = [scene.bounds.min, scene.bounds.max].map((corner) => fromMiddle(toGrid(scene, corner)));
  const fastest = scene.bodies.length > 0 ? extremesOf(scene).bodySpeed : 0;
  return choose(candidates, { fastest, bounds: { min, max }, asleep: 0, level: startingLevel(scene) });
}

/** Names whatever asks for the most substeps, if a frame would need more than anyone would wait for. */
export function refuseEndlessFrames(scene: ResolvedScene): void {
  const timing = worstTiming(scene, 1 / scene.fps);
  const { substeps } = timing;
  if (substeps <= MAX_SUBSTEPS_PER_FRAME) return;
  const { owner, advice } = limitOf(scene, timing);
  throw sceneError(
    owner,
    `needs ${substeps.toLocaleString('en')} substeps a frame, over the limit of ` +
      `${MAX_SUBSTEPS_PER_FRAME.toLocaleString('en')}; ${advice}, or raise cellSize or fps`,
  );
}

/** A scene that a simulation can run, or an error that says why not. */
export async function checkScene(input: unknown): Promise<ResolvedScene> {
  const given = validate(sceneSchema, input);
  await loadParts(given);
  return checkValid(given);
}

/** The same, once `loadParts` has fetched all that it can need. */
export const checkLoaded = (input: unknown): ResolvedScene => checkValid(validate(sceneSchema, input));

function checkValid(given: Scene): ResolvedScene {
  const scene = withinBudget(resolveValid(given));
  refuseEndlessFrames(scene);
  return scene;
}

const explicitScene = cachedByObject((scene: ResolvedScene) => withinBudget(withSolver(scene, 'explicit')));

/** The scene as that solver has it, if `auto` may give it that one. Else the scene itself. */
export function onSolver<Given extends ResolvedScene>(scene: Given, solver: Solver = 'explicit'): Given {
  return solver === scene.solver || !mayTurnExplicit(scene) ? scene : (explicitScene(scene) as Given);
}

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
