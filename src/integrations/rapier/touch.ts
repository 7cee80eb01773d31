import { vec3 } from 'gl-matrix';
import { lift, type Vec3 } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import { everMoves, everyCollider } from '../../scene/events.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { pieceSurface } from '../../shapes/primitives.ts';
import { trianglesIn } from '../../shapes/sampled/bake.ts';
import { toLocal, toWorld, type Shape } from '../../shapes/shape.ts';
import { createSurface } from '../../shapes/surface.ts';

/** At least as far as any of a shape lies from a point in its frame. */
function reachFrom(point: Vec3, { geometry: { pieces, halfExtents } }: Shape): number {
  const reaches = pieces.map(({ primitive, size, data }) => {
    if (primitive === 'capsule') return vec3.length(point) + size[0] + size[1];
    if (primitive !== 'triangles') return vec3.length(point) + vec3.length(halfExtents);
    const corners = trianglesIn(data!);
    let furthest = 0;
    for (let at = 0; at < corners.length; at += 3) {
      // In 2D a triangle's third corner stands above the plane.
      const corner = lift(corners.subarray(at, at + (halfExtents[2] > 0 ? 3 : 2)));
      furthest = Math.max(furthest, vec3.distance(point, corner));
    }
    return furthest + size[1];
  });
  return Math.max(...reaches);
}

function canTouch(one: Collider, all: readonly Collider[], scene: ResolvedScene): boolean {
  const { body, shape } = one;
  if (!body?.hinge) return body !== undefined && all.length > 1;
  const reach = reachFrom(body.pivot, shape);
  const pivot = toWorld(lift(), shape.pose, body.pivot);
  const surface = createSurface();
  const isNear = (other: Collider): boolean =>
    other.pieces.some((piece) => {
      pieceSurface(piece, toLocal(lift(), other.shape.pose, pivot), surface);
      return surface.distance < reach;
    });
  return all.some((other) => other !== one && (everMoves(scene, other) || isNear(other)));
}

/** Whether a free body can touch another collider. One on a hinge can only touch what comes within its reach. */
export function needsRapier(scene: ResolvedScene): boolean {
  const colliders = everyCollider(scene);
  return colliders.some((one) => canTouch(one, colliders, scene));
}
