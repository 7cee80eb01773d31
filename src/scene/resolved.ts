import type { Material } from '../materials/index.ts';
import type { MaterialContext } from '../materials/model.ts';
import type { Up } from '../math/up.ts';
import type { Bounds, Vec3 } from '../math/vectors.ts';
import type { Shape } from '../shapes/shape.ts';
import type { UserAttribute } from './attributes.ts';
import type { Collider, Reshaped } from './collider.ts';
import type { Force } from './forces.ts';
import type { Lattice } from './lattice.ts';
import type { Reaction } from './reactions.ts';
import type { Region, Rider } from './regions.ts';
import type { Scene } from './schema.ts';
import { sceneError } from './validate.ts';

export interface Body {
  material: number;
  shape: Shape;
  velocity: Vec3;
  spin: Vec3;
  /** All the numbers that its particles carry. */
  attributes: number[];
  /** Its particles' word: see `fragments.ts`. */
  fragment: number;
}

/** An emitter that has been aimed anew starts from where it was. This is what it then lacks, which is gone by `end`. */
export interface Lag {
  position: Vec3;
  velocity: Vec3;
  /** Seconds. */
  end: number;
  duration: number;
}

export interface Emitter extends Body, Rider {
  rate: number | undefined;
  start: number;
  stop: number;
  /** Where a backend keeps its state, and what tells it from the emitters that were there before. */
  slot: number;
  serial: number;
  lag?: Lag;
}

/** What a scene can turn into speed. Sound speeds and the speed bound follow from it. */
export interface Energy {
  /** The fastest that anything starts, or is thrown by a collider. */
  speed: number;
  /** From the top of the material to the lowest place where it can land. */
  drop: number;
  /** The height of that top, against gravity. */
  top: number;
  /** Whether something stops every fall. */
  floored: boolean;
}

/** A checked scene with every default filled in. It is frozen: a live change makes a new one. */
export type ResolvedScene = Readonly<
  Lattice & {
    /** The scene as it was given. */
    input: Scene;
    /** Whole cells by which code has moved the origin. */
    originShift: Vec3;
    /** In cells; zero along an axis that does not repeat. */
    period: Vec3;
    /** `cellSize` is less, if a period does not fit this. */
    givenCellSize: number;
    up: Up;
    gravity: Vec3;
    duration: number;
    fps: number;
    particlesPerCell: number;
    /** Between particles, in metres. */
    spacing: number;
    /** m³, or m² in 2D. */
    particleVolume: number;
    seed: number;
    solver: 'explicit' | 'incompressible';
    maxSpeed: number | undefined;
    /** Also keeps to `diffusionStep`. */
    maxTimeStep: number;
    diffusionStep: number;
    maxFrameTime: number;
    maxSubsteps: number;
    maxParticles: number | undefined;
    /** Of the material at the start. */
    bounds: Bounds;
    energy: Energy;
    /** The pressure over density that material can build up before it has fallen from where it starts. */
    startingHead: number;
    materials: readonly Material[];
    /** The materials of its bodies and emitters, of what code has added since, and that those can become, by index. */
    present: readonly number[];
    attributes: readonly UserAttribute[];
    reactions: readonly Reaction[];
    bodies: readonly Body[];
    colliders: readonly Collider[];
    forces: readonly Force[];
    absorbers: readonly Force[];
    /** Zero if no material has a surface tension. */
    capillarySpeed: number;
    damping: number;
    realTime: boolean;
    highAccuracy: boolean;
    sleep: boolean;
    /** Whether particles keep their plastic strain and displacement. Only a device with no room for those goes without. */
    traces: boolean;
    wallFunction: boolean;
    /** Whether particles have a word for their fragment. */
    keepsFragments: boolean;
    /** Whether a node can have several velocity fields. Once it can, it always can. */
    multifield: boolean;
    reshaped?: Reshaped;
    pins: readonly Region[];
    emitters: readonly Emitter[];
    sinks: readonly Region[];
    probes: readonly Region[];
    /** What the materials' defaults followed from. */
    context: MaterialContext;
  }
>;

/** Vectors stay unfrozen: V8 would box their numbers, and slow down every function that takes one. */
export function freezeScene(scene: ResolvedScene): ResolvedScene {
  const { materials, bodies, colliders, forces, pins, emitters, sinks, probes } = scene;
  const lists = [materials, bodies, colliders, forces, pins, emitters, sinks, probes];
  for (const list of lists) if (!Object.isFrozen(list)) Object.freeze(list).forEach(Object.freeze);
  [scene.bounds, scene.energy, scene.context, scene.present].forEach(Object.freeze);
  return Object.freeze(scene);
}

/** Only these limit the time step. */
export function presentMaterials({ materials, present }: ResolvedScene): Material[] {
  return materials.filter((_, at) => present.includes(at));
}

/** The materials that particles can be made of, which are compiled. With `maxParticles`, code may add any. */
export function usedMaterials(scene: ResolvedScene): readonly Material[] {
  return scene.maxParticles === undefined ? presentMaterials(scene) : scene.materials;
}

/** Whether it has a fluid with a `yieldStress` or a `flowIndex`. */
export function isViscoplastic(scene: ResolvedScene): boolean {
  return usedMaterials(scene).some(({ yieldStress }) => yieldStress !== undefined);
}

/** Whether it has a fluid with a `surfaceTension`, if only of 0. */
export function hasTension(scene: ResolvedScene): boolean {
  return usedMaterials(scene).some(({ surfaceTension }) => surfaceTension !== undefined);
}

/** Whether it has room for more particles than it starts with. */
export function makesParticles({ maxParticles, emitters, inlets }: Scene): boolean {
  return maxParticles !== undefined || Boolean(emitters?.length || inlets?.length);
}

export function isUsed(scene: ResolvedScene, material: number): boolean {
  return usedMaterials(scene).includes(scene.materials[material]);
}

export function refuseUnusedMaterial(scene: ResolvedScene, material: number, path: string): void {
  if (isUsed(scene, material)) return;
  throw sceneError(path, 'is not in use in the scene; set "maxParticles" there to add any material');
}

/** A solid with a surface of its own. Grains mix with a liquid instead. */
export function isFirm({ deforms, loose }: Material): boolean {
  return deforms && !loose;
}

export const hasThinCollider = ({ colliders }: ResolvedScene): boolean => colliders.some(({ thin }) => thin);

/** Whether the scene asks for bodies that slide or crack. */
export function needsFragments(scene: ResolvedScene): boolean {
  return scene.bodies.some(({ fragment }) => fragment) || usedMaterials(scene).some(({ cracks }) => cracks);
}

export function needsMultifield(scene: ResolvedScene): boolean {
  return scene.solver === 'explicit' && (hasThinCollider(scene) || needsFragments(scene));
}

/** Whether a solid can be cut or can break, and so its pieces must be searched for. */
export function comesApart(scene: ResolvedScene): boolean {
  const parts = hasThinCollider(scene) || usedMaterials(scene).some(({ cracks }) => cracks);
  return parts && scene.multifield && scene.keepsFragments;
}

/** Whether a free body could lie under a liquid. */
export function canSeep(scene: ResolvedScene): boolean {
  const { colliders } = scene;
  const isWet = usedMaterials(scene).some(({ deforms }) => !deforms);
  return isWet && colliders.some(({ body }) => body && !body.hinge);
}
