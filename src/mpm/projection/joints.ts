// Where a thin wall stands on another piece, the grid goes on inside that piece and would lead around the wall's end. So a
// point in there also counts as where it would be if it were lifted out.
import { vec3 } from 'gl-matrix';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { colliderSurface, type NearPiece } from '../colliders/geometry.ts';
import { JOINT_LIFT, JOINTS } from './constants.ts';
import { isBeyond, surfaceAt } from './thin-walls.ts';

const [found, here] = [createSurface(), createSurface()];
const [from, to] = [0, 1].map((): Vec3 => [0.5, 0.5, 0.5]);

/** The tangent planes of the other pieces that are nearest to a point beside a wall. */
export class Joints {
  private readonly planes = Array.from({ length: JOINTS }, createSurface);
  private readonly origin: Vec3 = [0.5, 0.5, 0.5];

  /** Gives whether there is any within `range`. */
  find(wall: NearPiece, pieces: readonly NearPiece[], point: Vec3, range: number): boolean {
    vec3.copy(this.origin, point);
    for (const plane of this.planes) plane.distance = Infinity;
    for (const other of pieces) {
      if (other === wall) continue;
      colliderSurface(other, point, found, CONTACT, range);
      const farthest = this.planes.reduce((most, plane) => (plane.distance > most.distance ? plane : most));
      if (found.distance >= Math.min(range, farthest.distance)) continue;
      farthest.distance = found.distance;
      vec3.copy(farthest.normal, found.normal);
    }
    return this.planes[0].distance < range;
  }

  /** Lifts a point out of the planes, and gives whether it has moved. */
  lift(point: Vec3): boolean {
    let moved = false;
    for (const { distance, normal } of this.planes) {
      const short = JOINT_LIFT - distance - (vec3.dot(normal, point) - vec3.dot(normal, this.origin));
      if (short <= 0) continue;
      vec3.scaleAndAdd(point, point, normal, short);
      moved = true;
    }
    return moved;
  }
}

const joints = new Joints();

/** A bit for each of a cell's faces that a joint closes, and from the ninth bit on for each corner that it hides. */
export function sealJoints(wall: NearPiece, pieces: readonly NearPiece[], center: Vec3, dim: Dim): number {
  if (!joints.find(wall, pieces, center, 1 + JOINT_LIFT)) return 0;
  const lifted = joints.lift(vec3.copy(from, center) as Vec3);
  surfaceAt(wall, from, here);
  let sealed = 0;
  for (let index = 0; index < 2 * dim + (1 << dim); index++) {
    const corner = index - 2 * dim;
    vec3.copy(to, center);
    if (corner < 0) to[index >> 1] += index & 1 ? 1 : -1;
    else for (let axis = 0; axis < dim; axis++) to[axis] += ((corner >> axis) & 1) - 0.5;
    if ((joints.lift(to) || lifted) && isBeyond(wall, from, here, to)) sealed |= 1 << (corner < 0 ? index : 8 + corner);
  }
  return sealed;
}
