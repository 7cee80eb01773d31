import { vec3 } from 'gl-matrix';
import { resolveMaterial, type Material } from '../materials/index.ts';
import { lift, liftSpin, mapAxes, unionOf, type Bounds, type Vec3 } from '../math/vectors.ts';
import { resolveShape } from '../shapes/index.ts';
import type { Part } from '../shapes/primitives.ts';
import type { Shape } from '../shapes/shape.ts';
import { sceneEnergy, type Energy } from './energy.ts';
import { inReach, REACH, toGrid, type Lattice } from './lattice.ts';
import { refuseEndlessFrames } from './plan.ts';
import { refuseTooManyParticles } from './sample.ts';
import { sceneSchema, type BodyInput, type ColliderInput, type Scene } from './schema.ts';
import { sceneError, suggest, validate } from './validate.ts';

export const MAX_MATERIALS = 64;

export interface Body {
  material: number;
  shape: Shape;
  velocity: Vec3;
  spin: Vec3;
}

export interface Collider {
  name: string;
  shape: Shape;
  container: boolean;
  /** The solid, in the shape's frame. */
  parts: Part[];
  boundary: NonNullable<ColliderInput['boundary']>;
  friction: number;
  velocity: Vec3;
  spin: Vec3;
}

/** A checked scene with every default filled in. */
export interface ResolvedScene extends Lattice {
  /** The scene as it was given. */
  input: Scene;
  gravity: Vec3;
  duration: number;
  fps: number;
  particlesPerCell: number;
  /** Between particles, in metres. */
  spacing: number;
  /** m³, or m² in 2D. */
  particleVolume: number;
  seed: number;
  maxSpeed: number | undefined;
  maxTimeStep: number;
  maxFrameTime: number;
  maxParticles: number | undefined;
  /** Of the material at the start. */
  bounds: Bounds;
  energy: Energy;
  materials: Material[];
  bodies: Body[];
  colliders: Collider[];
}

function resolveBody(input: BodyInput, path: string, { dim, cellSize }: Scene, materialNames: string[]): Body {
  const material = materialNames.indexOf(input.material);
  if (material < 0) {
    const name = JSON.stringify(input.material);
    throw sceneError(`${path}.material`, `${name} is not in "materials"; ${suggest(input.material, materialNames)}`);
  }
  const shape = resolveShape(input.shape, dim, cellSize);
  return { material, shape, velocity: lift(input.velocity), spin: liftSpin(input.angularVelocity) };
}

function resolveCollider(input: ColliderInput, index: number, { dim, cellSize }: Scene): Collider {
  const { name = `collider${index}`, container = false, boundary = 'separate', friction = 0 } = input;
  const shape = resolveShape(input.shape, dim, cellSize);
  const parts = shape.solidParts(container);
  const motion = { velocity: lift(input.velocity), spin: liftSpin(input.angularVelocity) };
  return { name, shape, container, parts, boundary, friction, ...motion };
}

/** Near the middle and in line with the lowest corner, so that a scene gives the same result wherever it stands. */
function defaultOrigin({ min, max }: Bounds, cellSize: number): Vec3 {
  return mapAxes((axis) => min[axis] + Math.round((max[axis] - min[axis]) / (2 * cellSize)) * cellSize);
}

function refuseOutOfReach(scene: ResolvedScene): void {
  scene.bodies.forEach(({ shape: { bounds } }, index) => {
    if ([...toGrid(scene, bounds.min), ...toGrid(scene, bounds.max)].every(inReach)) return;
    const origin = scene.origin.slice(0, scene.dim).join(', ');
    throw sceneError(
      `bodies[${index}].shape`,
      `reaches over ${REACH} cells from the origin [${origin}]; raise cellSize, or move the body or "origin"`,
    );
  });
}

export function resolveScene(unchecked: unknown): ResolvedScene {
  const input = validate(sceneSchema, unchecked);
  const { dim, cellSize, particlesPerCell = 2 ** dim } = input;
  const materials = Object.entries(input.materials ?? {});
  if (materials.length > MAX_MATERIALS) {
    throw sceneError('materials', `has ${materials.length} entries; the limit is ${MAX_MATERIALS}`);
  }
  const names = materials.map(([name]) => name);
  const bodies = (input.bodies ?? []).map((body, index) => resolveBody(body, `bodies[${index}]`, input, names));
  const colliders = (input.colliders ?? []).map((collider, index) => resolveCollider(collider, index, input));
  const gravity = lift(input.gravity ?? [0, -9.81]);
  const anchor = input.origin ? lift(input.origin) : (colliders[0]?.shape.pose.position ?? lift());
  const bounds = bodies.length > 0 ? unionOf(bodies.map(({ shape }) => shape.bounds)) : { min: anchor, max: anchor };
  const energy = sceneEnergy({ cellSize, gravity, bounds, bodies, colliders });
  const g = vec3.length(gravity);
  const context = { cellSize, head: g * energy.drop + energy.speed ** 2 / 2, hasGravity: g > 0 };
  const scene: ResolvedScene = {
    input,
    dim,
    cellSize,
    origin: input.origin ? anchor : defaultOrigin(bounds, cellSize),
    gravity,
    duration: input.duration ?? 2,
    fps: input.fps ?? 30,
    particlesPerCell,
    spacing: cellSize / particlesPerCell ** (1 / dim),
    particleVolume: cellSize ** dim / particlesPerCell,
    seed: input.seed ?? 0,
    maxSpeed: input.maxSpeed,
    maxTimeStep: input.maxTimeStep ?? Infinity,
    maxFrameTime: input.maxFrameTime ?? 0.1,
    maxParticles: input.maxParticles,
    bounds,
    energy,
    materials: materials.map(([name, material]) => resolveMaterial(name, material, context)),
    bodies,
    colliders,
  };
  refuseTooManyParticles(scene);
  refuseOutOfReach(scene);
  refuseEndlessFrames(scene);
  return scene;
}
