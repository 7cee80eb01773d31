import * as z from 'zod/mini';
import { materialSchema, type MaterialInput } from '../materials/index.ts';
import type { Up } from '../math/up.ts';
import { nonNegative, positive, vectorSchema, type Dim } from '../math/vectors.ts';
import { shapeSchema, type ShapeInput } from '../shapes/index.ts';
import { listOf } from './fields.ts';
import {
  periodicSchema,
  type PeriodicInput,
  absorbersSchema,
  gaugeSchema,
  openingSchemas,
  type AbsorberInput,
  type GaugeInput,
  type InletInput,
  type OutletInput,
} from './study-schema.ts';
import { attributeValuesSchema, diffusionSchema, type AttributeValues } from './attributes.ts';
import { forcesSchema, type ForceInput } from './forces.ts';
import { MOST_FRICTION } from './fragments.ts';
import {
  moveFields,
  prescribedMotionFields,
  spinSchema,
  type ColliderMove,
  type PrescribedMotionInput,
} from './prescribed-motion.ts';
import { reactionsSchema, type ReactionInput } from './reactions.ts';

export const BOUNDARIES = ['separate', 'slip', 'stick'] as const;

export const SOLVERS = ['auto', 'explicit', 'incompressible'] as const;

export const MAX_COLLIDERS = 1024;
const MAX_BODIES = 10_000;
/** Of each kind: pins, emitters, sinks and probes. */
export const MAX_REGIONS = 256;
const MAX_EVENTS = 10_000;

interface Moving {
  /** m/s. */
  velocity?: readonly number[];
  /** rad/s about the shape's centre: a number in 2D, a vector in 3D. */
  angularVelocity?: number | readonly number[];
}

/** A shape that is filled with particles. */
export interface BodyInput extends Moving {
  name?: string;
  material: string;
  shape: ShapeInput;
  /** Coulomb's coefficient. With it, the body slides on and parts from all other material. */
  friction?: number;
  /** In place of the scene's defaults. */
  attributes?: AttributeValues;
}

/** A wall, an obstacle or, with a `density`, a rigid body. */
export interface ColliderInput extends Moving, PrescribedMotionInput {
  name?: string;
  shape: ShapeInput;
  /** Makes everything outside the shape solid. */
  container?: boolean;
  boundary?: (typeof BOUNDARIES)[number];
  /** Coulomb's coefficient, for a `separate` boundary. */
  friction?: number;
  /** kg/m³. Makes it a free rigid body. */
  density?: number;
  /** Lets a free body only turn: by default about its centre and z. */
  hinge?: { point?: readonly number[]; axis?: readonly number[] };
  /** Has `colliders()` tell what touches it. */
  reportTouches?: boolean;
}

interface Riding {
  /** The collider that carries it along from where both are drawn. */
  collider?: string;
}

/** A shape that makes particles as time goes on. */
export interface EmitterInput extends Riding {
  name?: string;
  material: string;
  shape: ShapeInput;
  velocity?: readonly number[];
  /** m³/s, or m²/s in 2D. By default, what makes an unbroken jet. */
  rate?: number;
  /** Seconds. */
  start?: number;
  stop?: number;
  attributes?: AttributeValues;
}

/** The particles inside a shape, or only those of one material. */
export interface RegionInput {
  name?: string;
  shape: ShapeInput;
  /** Only particles of this material. */
  material?: string;
}

/** A region that removes the particles that enter it. */
export interface SinkInput extends RegionInput, Riding {}

/** A region that holds the material inside it still. */
export type PinInput = Omit<SinkInput, 'material'>;

/** A region that measures the material inside it. */
export interface ProbeInput extends SinkInput {
  name: string;
}

/** One call that a scene makes on its own simulation. Give one of the fields that are named after calls. */
export interface EventInput {
  /** Seconds. */
  time: number;
  /** Seconds over which `setGravity` or `setMaterial` goes steadily from the present numbers to the new ones. */
  duration?: number;
  setGravity?: readonly number[];
  setMaterial?: { name: string } & Partial<MaterialInput>;
  setForces?: readonly ForceInput[];
  setEmitters?: readonly EmitterInput[];
  setSinks?: readonly SinkInput[];
  setProbes?: readonly ProbeInput[];
  setPins?: readonly PinInput[];
  addCollider?: Omit<ColliderInput, 'keyframes'> & { name: string };
  removeCollider?: string;
  /** A pose is a jump. */
  moveCollider?: Omit<ColliderMove, 'teleport'> & { name: string };
  addParticles?: Omit<BodyInput, 'name'>;
  removeParticles?: RegionInput;
  push?: { name: string; impulse: readonly number[]; point?: readonly number[] };
}

/** A scene, in SI units. */
export interface Scene {
  $schema?: string;
  version?: 1;
  description?: string;
  dim: Dim;
  cellSize: number;
  /** The axis against which gravity pulls by default, and along which shapes stand and pictures are upright. `y` by default, and in 2D. */
  up?: Up;
  gravity?: readonly number[];
  duration?: number;
  fps?: number;
  particlesPerCell?: number;
  seed?: number;
  /** A grid node, and the centre of the grid's reach. */
  origin?: readonly number[];
  /** Such as `{ x: [0, 2] }`: what leaves one end comes in at the other. */
  periodic?: PeriodicInput;
  /** `incompressible` runs liquids alone, in far longer steps. `auto`, the default, takes it wherever it can. */
  solver?: (typeof SOLVERS)[number];
  maxSpeed?: number;
  maxTimeStep?: number;
  maxFrameTime?: number;
  /** The most substeps for 1/60 s. Default stiffnesses soften to fit it, and past that `record` drops time. */
  maxSubsteps?: number;
  maxParticles?: number;
  /** Per second: the rate at which all motion of material dies away. */
  damping?: number;
  /** Damps the material to rest before time zero. */
  settle?: boolean;
  /** Softens the default fluid, for about half the substeps. */
  realTime?: boolean;
  /** Keeps liquids and sand lively, and a liquid's pressure smooth, at some cost in time. By default, unless `realTime` is set. */
  highAccuracy?: boolean;
  /** Lets material at rest sleep, at next to no cost. By default, as `realTime`. */
  sleep?: boolean;
  /**
   * Makes every `separate` collider drag on liquids as a real, smooth wall does, and gives them an eddy viscosity. By
   * default, with `highAccuracy` if every liquid is thin, as water is.
   */
  wallFunction?: boolean;
  materials?: Record<string, MaterialInput>;
  /** Up to 8 numbers that every particle carries, with their defaults. */
  attributes?: AttributeValues;
  /** m²/s, for each attribute that spreads between neighbours. */
  diffusion?: Record<string, number>;
  reactions?: readonly ReactionInput[];
  bodies?: readonly BodyInput[];
  colliders?: readonly ColliderInput[];
  forces?: readonly ForceInput[];
  /** Regions in which material is held still. */
  pins?: readonly PinInput[];
  emitters?: readonly EmitterInput[];
  sinks?: readonly SinkInput[];
  probes?: readonly ProbeInput[];
  inlets?: readonly InletInput[];
  outlets?: readonly OutletInput[];
  absorbers?: readonly AbsorberInput[];
  gauges?: readonly GaugeInput[];
  /** Changes at given times. */
  events?: readonly EventInput[];
}

function objectOf<T>(fields: z.core.$ZodShape): z.ZodMiniType<T> {
  return z.strictObject(fields) as unknown as z.ZodMiniType<T>;
}

function movingFields(dim: Dim): z.core.$ZodShape {
  return {
    name: z.optional(z.string()),
    velocity: z.optional(vectorSchema(dim)),
    angularVelocity: z.optional(spinSchema(dim)),
  };
}

export function bodySchema(dim: Dim): z.ZodMiniType<BodyInput> {
  return objectOf({
    material: z.string(),
    shape: shapeSchema(dim, { bounded: true }),
    ...movingFields(dim),
    friction: z.optional(nonNegative.check(z.lte(MOST_FRICTION))),
    attributes: attributeValuesSchema,
  });
}

export function colliderSchema(dim: Dim): z.ZodMiniType<ColliderInput> {
  return objectOf({
    shape: shapeSchema(dim),
    container: z.optional(z.boolean()),
    boundary: z.optional(z.enum(BOUNDARIES)),
    friction: z.optional(nonNegative),
    ...movingFields(dim),
    ...prescribedMotionFields(dim),
    density: z.optional(positive),
    reportTouches: z.optional(z.boolean()),
    hinge: z.optional(
      z.strictObject({ point: z.optional(vectorSchema(dim)), ...(dim === 3 && { axis: z.optional(vectorSchema(3)) }) }),
    ),
  });
}

export function regionSchema(
  dim: Dim,
  fields: z.core.$ZodShape = { material: z.optional(z.string()) },
): z.ZodMiniType<RegionInput> {
  return objectOf({ name: z.optional(z.string()), shape: shapeSchema(dim), ...fields });
}

export const REGION_LISTS = ['emitters', 'sinks', 'probes', 'pins'] as const;
export type RegionList = (typeof REGION_LISTS)[number];

export function regionListSchemas(dim: Dim): Record<RegionList, z.ZodMiniType> {
  const [collider, material] = [z.optional(z.string()), z.optional(z.string())];
  const list = (fields: z.core.$ZodShape): z.ZodMiniType =>
    z.array(regionSchema(dim, { ...fields, collider })).check(z.maxLength(MAX_REGIONS));
  return {
    pins: list({}),
    emitters: list({
      shape: shapeSchema(dim, { bounded: true }),
      material: z.string(),
      velocity: z.optional(vectorSchema(dim)),
      rate: z.optional(nonNegative),
      start: z.optional(nonNegative),
      stop: z.optional(nonNegative),
      attributes: attributeValuesSchema,
    }),
    sinks: list({ material }),
    probes: list({ name: z.string(), material }),
  };
}

/** What depends on the state of the scene is checked by rehearsing the events. */
function eventSchema(dim: Dim): z.ZodMiniType {
  const name = z.string();
  const vector = vectorSchema(dim);
  const lists = regionListSchemas(dim);
  const calls = {
    setGravity: vector,
    setMaterial: z.looseObject({ name }),
    setForces: forcesSchema(dim),
    setEmitters: lists.emitters,
    setSinks: lists.sinks,
    setProbes: lists.probes,
    setPins: lists.pins,
    addCollider: colliderSchema(dim),
    removeCollider: name,
    moveCollider: objectOf({ name, ...moveFields(dim) }),
    addParticles: bodySchema(dim),
    removeParticles: regionSchema(dim),
    push: objectOf({ name, impulse: vector, point: z.optional(vector) }),
  };
  const optional = Object.entries(calls).map(([call, schema]) => [call, z.optional(schema)]);
  return objectOf({ time: nonNegative, duration: z.optional(nonNegative), ...Object.fromEntries(optional) });
}

function schemaFor(dim: Dim): z.ZodMiniObject {
  return z.strictObject({
    $schema: z.optional(z.string()),
    version: z.optional(z.literal(1)),
    description: z.optional(z.string()),
    dim: z.literal(dim),
    cellSize: positive,
    up: z.optional(z.enum(dim === 3 ? ['y', 'z'] : ['y'])),
    gravity: z.optional(vectorSchema(dim)),
    duration: z.optional(nonNegative),
    fps: z.optional(positive),
    particlesPerCell: z.optional(z.number().check(z.gte(1), z.lte(4096))),
    seed: z.optional(z.int()),
    origin: z.optional(vectorSchema(dim)),
    periodic: periodicSchema(dim),
    solver: z.optional(z.enum(SOLVERS)),
    maxSpeed: z.optional(positive),
    maxTimeStep: z.optional(positive),
    maxFrameTime: z.optional(positive),
    maxSubsteps: z.optional(z.int().check(z.positive())),
    maxParticles: z.optional(z.int().check(z.nonnegative())),
    damping: z.optional(nonNegative),
    settle: z.optional(z.boolean()),
    realTime: z.optional(z.boolean()),
    wallFunction: z.optional(z.boolean()),
    highAccuracy: z.optional(z.boolean()),
    sleep: z.optional(z.boolean()),
    materials: z.optional(z.record(z.string(), materialSchema)),
    attributes: attributeValuesSchema,
    diffusion: diffusionSchema,
    reactions: reactionsSchema,
    bodies: listOf(bodySchema(dim), MAX_BODIES),
    colliders: listOf(colliderSchema(dim), MAX_COLLIDERS),
    forces: z.optional(forcesSchema(dim)),
    ...openingSchemas(dim),
    absorbers: absorbersSchema(dim),
    gauges: listOf(gaugeSchema(dim), MAX_REGIONS),
    events: listOf(eventSchema(dim), MAX_EVENTS),
    ...Object.fromEntries(Object.entries(regionListSchemas(dim)).map(([name, list]) => [name, z.optional(list)])),
  });
}

export const sceneSchema = z.discriminatedUnion('dim', [schemaFor(2), schemaFor(3)]) as unknown as z.ZodMiniType<Scene>;
