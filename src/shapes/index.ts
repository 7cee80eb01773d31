import * as z from 'zod/mini';
import type { Up } from '../math/up.ts';
import { mapAxes, type Dim } from '../math/vectors.ts';
import { box, type BoxInput } from './box.ts';
import { capsule, type CapsuleInput } from './capsule.ts';
import { cone, type ConeInput } from './cone.ts';
import { cylinder, type CylinderInput } from './cylinder.ts';
import { heightfield, type HeightfieldInput } from './heightfield.ts';
import { faultError, kindSchema, type Fault, type ShapeKind } from './kind.ts';
import { layer, type LayerInput } from './layer.ts';
import { mesh, type MeshInput } from './mesh.ts';
import { plane, type PlaneInput } from './plane.ts';
import { points, type PointsInput } from './points.ts';
import { polygon, type PolygonInput } from './polygon.ts';
import { poseSchema, resolvePose, type Posed } from './pose.ts';
import { finish, type Steps } from './sampled/steps.ts';
import { Shape } from './shape.ts';
import { sphere, type SphereInput } from './sphere.ts';
import { placedWithYUp, standOnZ } from './upright.ts';

/** Any shape, in metres. Its `type` picks the kind. */
export type ShapeInput = (
  | BoxInput
  | SphereInput
  | CapsuleInput
  | CylinderInput
  | ConeInput
  | MeshInput
  | PolygonInput
  | PlaneInput
  | HeightfieldInput
  | PointsInput
  | LayerInput
) &
  Posed;

const SOLIDS = [box, sphere, capsule, cylinder, cone, mesh, polygon] as ShapeKind<ShapeInput>[];
/** These have no inside that could be filled. */
const UNBOUNDED = [plane, heightfield] as ShapeKind<ShapeInput>[];
const BODY_ONLY = [points, layer] as ShapeKind<ShapeInput>[];
const KINDS = [...SOLIDS, ...UNBOUNDED, ...BODY_ONLY];

/** `bounded` is for a shape that becomes particles. */
export function shapeSchema(dim: Dim, { bounded = false } = {}): z.ZodMiniType<ShapeInput> {
  const kinds = [...SOLIDS, ...(bounded ? BODY_ONLY : UNBOUNDED)].filter((kind) => (kind.dim ?? dim) === dim);
  const [first, ...others] = kinds.map((kind) => kindSchema(kind, dim, { pose: z.optional(poseSchema(dim)) }));
  return z.discriminatedUnion('type', [first, ...others]) as unknown as z.ZodMiniType<ShapeInput>;
}

export interface ShapeUse {
  /** A collider is the shape's walls. A container, and a region to fill or to test, is all that they enclose. */
  as?: 'collider' | 'container' | 'region';
  /** Of the shape in the scene, for errors. */
  path?: string;
  up?: Up;
}

function containerFault(input: ShapeInput): Fault | undefined {
  if (input.type === 'heightfield') return ['', 'a heightfield cannot be a container; remove "container"'];
  if (!('thickness' in input) || input.thickness === undefined) return undefined;
  return ['thickness', 'makes walls that hold material by themselves; remove it or "container"'];
}

export function resolveShape(input: ShapeInput, dim: Dim, cellSize: number, use: ShapeUse = {}): Shape {
  return finish(buildShape(input, dim, cellSize, use));
}

export function* buildShape(input: ShapeInput, dim: Dim, cellSize: number, use: ShapeUse): Steps<Shape> {
  const { as = 'collider', path = 'shape' } = use;
  const kind = KINDS.find(({ type }) => type === input.type)!;
  const turned = use.up === 'z' && kind.upright;
  const made =
    (as === 'container' && containerFault(input)) ||
    kind.geometry(turned ? placedWithYUp(input) : input, dim, cellSize, as !== 'collider');
  const found = 'next' in made ? yield* made : made;
  if (Array.isArray(found)) throw faultError(path, found);
  const geometry = turned ? standOnZ(found) : found;
  if (geometry.attributes && !/^bod(y|ies)\b/.test(path)) {
    throw faultError(path, ['attributes', 'only the shape of a body takes these; remove them']);
  }
  if (as === 'region' && 'frames' in input && input.frames) {
    throw faultError(path, ['frames', 'only a collider deforms; remove these, or "animation"']);
  }
  if (as === 'container' && geometry.bakeContainer) yield* geometry.bakeContainer();
  const { position, rotation } = resolvePose(input.pose);
  return new Shape(input.type, geometry, {
    position: mapAxes((axis) => geometry.center[axis] + position[axis]),
    rotation,
  });
}
