// The fields that cut a piece out of the world and measure it: inlets, outlets, absorbers and gauges.
import * as z from 'zod/mini';
import { nonNegative, positive, vectorSchema, type Dim } from '../math/vectors.ts';
import { shapeSchema, type ShapeInput } from '../shapes/index.ts';
import { attributeValuesSchema, type AttributeValues } from './attributes.ts';
import { directionSchema, listOf } from './fields.ts';

/** Inlets and outlets together. */
export const MAX_OPENINGS = 32;
const MAX_ABSORBERS = 8;

/** Keeps a steady flow through an opening, whatever the pressure in front of it. Give `velocity` or `discharge`. */
export interface InletInput {
  name?: string;
  material: string;
  /** A box, or a cylinder for a pipe. Material moves along one of its axes, and leaves through the face at that end. */
  shape: ShapeInput;
  /** m/s. */
  velocity?: readonly number[];
  /** m³/s, or m²/s in 2D. It needs a `direction`. */
  discharge?: number;
  direction?: readonly number[];
  /** Metres. Only so much of the box is open, from its bottom up. */
  depth?: number;
  /** Seconds. Before and after, it is closed. */
  start?: number;
  stop?: number;
  attributes?: AttributeValues;
}

/** Takes away the material that enters it. */
export interface OutletInput {
  name?: string;
  shape: ShapeInput;
  /** A coordinate along the axis that is up. It takes only what rises above that, and so holds a liquid at that level. */
  level?: number;
  /** Only particles of this material. */
  material?: string;
}

export function openingSchemas(dim: Dim): z.core.$ZodShape {
  const name = z.optional(z.string());
  const vector = z.optional(vectorSchema(dim));
  const number = z.optional(nonNegative);
  const inlet = z.strictObject({
    name,
    material: z.string(),
    shape: shapeSchema(dim),
    velocity: vector,
    discharge: number,
    direction: vector,
    depth: z.optional(positive),
    start: number,
    stop: number,
    attributes: attributeValuesSchema,
  });
  const outlet = z.strictObject({ name, shape: shapeSchema(dim), level: z.optional(z.number()), material: name });
  return { inlets: listOf(inlet, MAX_OPENINGS), outlets: listOf(outlet, MAX_OPENINGS) };
}

/** A box that swallows the waves that enter it. It should be as long as they are, or longer. */
export interface AbsorberInput {
  name?: string;
  shape: ShapeInput;
  /** The way that waves go in, along one of the box's axes. By default, away from the middle of the material. */
  direction?: readonly number[];
  /** Seconds. By default, that of a wave as long as the box. */
  period?: number;
  /** m/s, of a steady current that it is to let through. */
  velocity?: readonly number[];
}

export function absorbersSchema(dim: Dim): z.ZodMiniType {
  const vector = z.optional(vectorSchema(dim));
  const fields = { shape: shapeSchema(dim), direction: vector, period: z.optional(positive), velocity: vector };
  return listOf(z.strictObject({ name: z.optional(z.string()), ...fields }), MAX_ABSORBERS);
}

/** An instrument at a point. With a `normal`, it also measures the discharge through the section there. */
export interface GaugeInput {
  name: string;
  point: readonly number[];
  normal?: readonly number[];
  /** Metres: the side of a square section around the point. By default it has no end. */
  size?: number;
}

export function gaugeSchema(dim: Dim): z.ZodMiniType {
  return z.strictObject({
    name: z.string(),
    point: vectorSchema(dim),
    normal: z.optional(directionSchema(dim)),
    size: z.optional(positive),
  });
}

export const AXES = ['x', 'y', 'z'] as const;

/** The two ends of each axis that repeats, in metres. */
export type PeriodicInput = Partial<Record<(typeof AXES)[number], readonly number[]>>;

export function periodicSchema(dim: Dim): z.ZodMiniType {
  const ends = z.array(z.number()).check(z.length(2));
  return z.optional(z.strictObject(Object.fromEntries(AXES.slice(0, dim).map((name) => [name, z.optional(ends)]))));
}

/** Those of the inlets, and then those of the outlets. A region's `opening` is an index into these. */
export function openingNames({
  inlets = [],
  outlets = [],
}: {
  inlets?: readonly InletInput[];
  outlets?: readonly OutletInput[];
}): string[] {
  return [
    ...inlets.map(({ name }, at) => name ?? `inlet${at}`),
    ...outlets.map(({ name }, at) => name ?? `outlet${at}`),
  ];
}
