import { vec3 } from 'gl-matrix';
import { lift } from '../../math/vectors.ts';
import { isMoving, type Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolve.ts';
import { createSurface, partSurface } from '../../shapes/primitives.ts';
import { toLocal, toWorld } from '../../shapes/shape.ts';

function canTouch({ body, shape }: Collider, other: Collider): boolean {
  if (!body?.hinge) return body !== undefined;
  if (isMoving(other)) return true;
  const reach = vec3.length(body.pivot) + vec3.length(shape.geometry.halfExtents);
  const pivot = toLocal(lift(), other.shape.pose, toWorld(lift(), shape.pose, body.pivot));
  const surface = createSurface();
  return other.parts.some((part) => {
    partSurface(part, pivot, surface);
    return surface.distance < reach;
  });
}

/** Whether a free body can touch another collider. One on a hinge can only touch what comes within its reach. */
export function needsRapier({ colliders }: Pick<ResolvedScene, 'colliders'>): boolean {
  return colliders.some((one) => colliders.some((other) => other !== one && canTouch(one, other)));
}
