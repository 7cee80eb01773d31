import * as z from 'zod/mini';
import { mapAxes, type Dim } from '../math/vectors.ts';
import { box, type BoxInput } from './box.ts';
import { capsule, type CapsuleInput } from './capsule.ts';
import { cone, type ConeInput } from './cone.ts';
import { cylinder, type CylinderInput } from './cylinder.ts';
import type { ShapeKind } from './kind.ts';
import { plane, type PlaneInput } from './plane.ts';
import { poseSchema, resolvePose, type Posed } from './pose.ts';
import { Shape } from './shape.ts';
import { sphere, type SphereInput } from './sphere.ts';

export type ShapeInput = (BoxInput | SphereInput | CapsuleInput | CylinderInput | ConeInput | PlaneInput) & Posed;

const KINDS = [box, sphere, capsule, cylinder, cone, plane] as ShapeKind<ShapeInput>[];

/** Shapes with no inside that could be filled. */
const UNBOUNDED = ['plane'];

export function shapeSchema(dim: Dim, { bounded = false } = {}): z.ZodMiniType<ShapeInput> {
  const [first, ...others] = KINDS.filter(({ type }) => !(bounded && UNBOUNDED.includes(type))).map((kind) =>
    z.strictObject({ type: z.literal(kind.type), ...kind.fields(dim), pose: z.optional(poseSchema(dim)) }).check(
      z.superRefine((input, context) => {
        const fault = context.issues.length === 0 ? kind.fault?.(input as ShapeInput) : undefined;
        if (fault) context.addIssue({ code: 'custom', path: [fault[0]], message: fault[1] });
      }),
    ),
  );
  return z.discriminatedUnion('type', [first, ...others]) as unknown as z.ZodMiniType<ShapeInput>;
}

export function resolveShape(input: ShapeInput, dim: Dim, cellSize: number): Shape {
  const geometry = KINDS.find(({ type }) => type === input.type)!.geometry(input, dim, cellSize);
  const { position, rotation } = resolvePose(input.pose);
  return new Shape(input.type, geometry, {
    position: mapAxes((axis) => geometry.center[axis] + position[axis]),
    rotation,
  });
}
