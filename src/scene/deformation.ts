// Colliders that change shape: by the frames that a scene gives them, or from one shape to the next that code does.
import { vec3 } from 'gl-matrix';
import * as z from 'zod/mini';
import { show } from '../errors.ts';
import { cachedByObject } from '../math/records.ts';
import { bakeFrames, type Animation, type Deformation, type Part } from '../shapes/deforming/bake.ts';
import { deformableOf, type DeformableInput } from '../shapes/deforming/faces.ts';
import { DEFAULT_FPS, isDeformable, lengthFault } from '../shapes/deforming/input.ts';
import { faultError, type Fault } from '../shapes/kind.ts';
import { flatten, numbersSchema, type Numbers } from '../shapes/numbers.ts';
import { boundsOf } from '../shapes/sampled/faces.ts';
import type { Geometry } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import type { ColliderInput, Scene } from './schema.ts';
import { sceneError, validate } from './validate.ts';

/** The field that deforms, and its numbers at rest. */
function restOf(shape: DeformableInput): ['heights' | 'vertices', Numbers] {
  return shape.type === 'heightfield' ? ['heights', shape.heights!] : ['vertices', shape.vertices!];
}

const deformableFor = cachedByObject(
  ({ center }: Geometry, input: DeformableInput, scene: Scene, container: boolean) => {
    const { dim, cellSize, up = 'y' } = scene;
    return deformableOf(input, { dim, cellSize, up, container, center });
  },
);

/** `geometry` is that of the shape at rest. */
export function deform(
  { shape, container = false }: ColliderInput,
  geometry: Geometry,
  scene: Scene,
  frames: readonly Numbers[],
  path: string,
): Deformation {
  const input = shape as DeformableInput;
  const { dim, cellSize } = scene;
  const { pointsOf, partsFor } = deformableFor(geometry, input, scene, container);
  const [, numbers] = restOf(input);
  const rest = pointsOf(numbers, [numbers]);
  const points = frames.map((frame) => pointsOf(frame, frames));
  const parts = partsFor([rest, ...points]);
  if (typeof parts[0] === 'string') throw faultError(path, parts as Fault);
  const halfExtents = vec3.copy([0, 0, 0], geometry.halfExtents) as Deformation['halfExtents'];
  for (const { min, max } of points.map(boundsOf)) {
    for (let axis = 0; axis < dim; axis++) halfExtents[axis] = Math.max(halfExtents[axis], -min[axis], max[axis]);
  }
  const baking = { dim, cellSize, container, loops: input.loop ?? false, path };
  return { ...bakeFrames(parts as Part[], rest, points, baking), halfExtents };
}

export function animationOf(
  input: ColliderInput,
  geometry: Geometry,
  scene: Scene,
  path: string,
): Animation | undefined {
  const { shape } = input;
  if (!isDeformable(shape) || !shape.frames?.length) return undefined;
  const { fps = DEFAULT_FPS, loop: loops = false } = shape;
  const frames = [restOf(shape)[1], ...shape.frames];
  return { ...deform(input, geometry, scene, frames, path), count: frames.length, fps, loops };
}

/** As many numbers as the collider's shape has, and in the same terms: before its `scale` and `pose`. */
export type ColliderDeformation = { vertices: Numbers } | { heights: Numbers };

/** Gives copies of the numbers at rest, and of the new ones. */
export function checkDeformation({ name, input, body, animation }: Collider, unchecked: unknown): Float64Array[] {
  const { shape } = input;
  if (!isDeformable(shape))
    throw sceneError('name', `${show(name)} is a ${shape.type}; only a mesh, polygon or heightfield deforms`);
  if (body) throw sceneError('name', `${show(name)} is a free body, which is rigid; remove its "density"`);
  if (animation) throw sceneError('name', `${show(name)} deforms by its own "frames"; remove them`);
  const [field, rest] = restOf(shape);
  const schema = z.strictObject({ [field]: numbersSchema.def.innerType });
  const numbers = validate(schema, unchecked, ['shape'])[field] as Numbers;
  const fault = lengthFault(numbers, rest);
  if (fault) throw sceneError(`shape.${field}`, fault);
  return [rest, numbers].map((each) => Float64Array.from(flatten(each)));
}

export { deformingShaders } from '../generated/deforming.ts';
