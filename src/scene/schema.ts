import * as z from 'zod/mini';
import { materialSchema, type MaterialInput } from '../materials/index.ts';
import { nonNegative, positive, vectorSchema, type Dim } from '../math/vectors.ts';
import { shapeSchema, type ShapeInput } from '../shapes/index.ts';

/** In the order of the constants in `shaders/solver/contact.wgsl`. */
export const BOUNDARIES = ['separate', 'slip', 'stick'] as const;

interface Moving {
  /** m/s. */
  velocity?: readonly number[];
  /** rad/s about the shape's centre: a number in 2D, a vector in 3D. */
  angularVelocity?: number | readonly number[];
}

export interface BodyInput extends Moving {
  name?: string;
  material: string;
  shape: ShapeInput;
}

export interface ColliderInput extends Moving {
  name?: string;
  shape: ShapeInput;
  /** Makes everything outside the shape solid. */
  container?: boolean;
  boundary?: (typeof BOUNDARIES)[number];
  /** Coulomb's coefficient, for a `separate` boundary. */
  friction?: number;
}

/** A scene, in SI units with y up. */
export interface Scene {
  $schema?: string;
  version?: 1;
  description?: string;
  dim: Dim;
  cellSize: number;
  gravity?: readonly number[];
  duration?: number;
  fps?: number;
  particlesPerCell?: number;
  seed?: number;
  /** A grid node, and the centre of the grid's reach. */
  origin?: readonly number[];
  maxSpeed?: number;
  maxTimeStep?: number;
  maxFrameTime?: number;
  maxParticles?: number;
  materials?: Record<string, MaterialInput>;
  bodies?: readonly BodyInput[];
  colliders?: readonly ColliderInput[];
}

function movingFields(dim: Dim): z.core.$ZodShape {
  return {
    name: z.optional(z.string()),
    velocity: z.optional(vectorSchema(dim)),
    angularVelocity: z.optional(dim === 2 ? z.number() : vectorSchema(3)),
  };
}

function bodySchema(dim: Dim): z.ZodMiniType {
  return z.strictObject({ material: z.string(), shape: shapeSchema(dim, { bounded: true }), ...movingFields(dim) });
}

function colliderSchema(dim: Dim): z.ZodMiniType {
  return z.strictObject({
    shape: shapeSchema(dim),
    container: z.optional(z.boolean()),
    boundary: z.optional(z.enum(BOUNDARIES)),
    friction: z.optional(nonNegative),
    ...movingFields(dim),
  });
}

function schemaFor(dim: Dim): z.ZodMiniObject {
  return z.strictObject({
    $schema: z.optional(z.string()),
    version: z.optional(z.literal(1)),
    description: z.optional(z.string()),
    dim: z.literal(dim),
    cellSize: positive,
    gravity: z.optional(vectorSchema(dim)),
    duration: z.optional(nonNegative),
    fps: z.optional(positive),
    particlesPerCell: z.optional(z.number().check(z.gte(1), z.lte(4096))),
    seed: z.optional(z.int()),
    origin: z.optional(vectorSchema(dim)),
    maxSpeed: z.optional(positive),
    maxTimeStep: z.optional(positive),
    maxFrameTime: z.optional(positive),
    maxParticles: z.optional(z.int().check(z.nonnegative())),
    materials: z.optional(z.record(z.string(), materialSchema)),
    bodies: z.optional(z.array(bodySchema(dim))),
    colliders: z.optional(z.array(colliderSchema(dim))),
  });
}

export const sceneSchema = z.discriminatedUnion('dim', [schemaFor(2), schemaFor(3)]) as unknown as z.ZodMiniType<Scene>;
