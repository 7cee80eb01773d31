// How much the colliders leave open, a piece at a time. Each piece is blurred as P2G blurs the liquid: its open share is
// the integral of the B-spline up to the signed distance. So liquid that lies against a wall fills just what is open,
// wherever the grid's lines fall. A face's weight w is the mean of the shares at the centres on either side.
import { vec3 } from 'gl-matrix';
import { mix, openShare } from '../../math/scalars.ts';
import type { Dim, Vec3 } from '../../math/vectors.ts';
import { createSurface, type Surface } from '../../shapes/surface.ts';
import type { NearPiece } from '../colliders/geometry.ts';
import { LEAST_OPEN, BLUR } from './constants.ts';
import { sealJoints } from './joints.ts';
import { areParted, isCreased, surfaceAt } from './thin-walls.ts';

/** What the pieces so far leave open at a point. */
export class Opening {
  share = 0.5;
  /** Their normals, each times what it closes. */
  private readonly outward: Vec3 = [0.5, 0.5, 0.5];

  reset(): void {
    this.share = 1;
    vec3.zero(this.outward);
  }

  /**
   * Pieces at right angles close independent parts. Those that face each other close different parts, so that a box on a
   * floor leaves no gap; and those that face the same way close the same part.
   */
  add({ distance, normal }: Surface): void {
    const { share, outward } = this;
    const own = openShare(distance);
    if (own === 1) return;
    const cosine = vec3.dot(outward, normal) / Math.max(Math.sqrt(vec3.squaredLength(outward)), LEAST_OPEN);
    const aligned = cosine > 0 ? Math.min(share, own) : Math.max(share + own - 1, 0);
    this.share = mix(share * own, aligned, Math.abs(cosine));
    vec3.scaleAndAdd(outward, outward, normal, 1 - own);
  }
}

const [here, there] = [createSurface(), createSurface()];
const probe: Vec3 = [0.5, 0.5, 0.5];

/** The faces of one cell. */
export class Faces {
  readonly weights = new Float64Array(6);
  /** Of the factors by which the last piece cut the weights: along each axis the mean, and the difference over that. */
  readonly mean: Vec3 = [0.5, 0.5, 0.5];
  readonly slope: Vec3 = [0.5, 0.5, 0.5];
  /** A bit for each corner that lies beyond a thin part of any collider, and beyond a wall that divides the grid. */
  hidden = 0;
  divided = 0;
  /** All the pieces near the cell, and what `sealJoints` gives for the last piece. */
  private pieces: readonly NearPiece[] = [];
  private sealed = 0;
  /** Whether the last piece has a crease by this cell. */
  private creased = false;
  /** A bit for each face whose next one, further into a piece, is closed. */
  private lastOpen = 0;
  /** At the centre beyond each face, and then at its own. */
  private readonly openings = Array.from({ length: 7 }, () => new Opening());

  reset(pieces: readonly NearPiece[]): void {
    this.pieces = pieces;
    this.weights.fill(1);
    this.hidden = this.divided = this.lastOpen = 0;
    for (const opening of this.openings) opening.reset();
  }

  /** False if the piece is too far off to matter. */
  close(near: NearPiece, center: Vec3, dim: Dim): boolean {
    if (surfaceAt(near, center, here).distance >= BLUR + 1) return false;
    this.openings[6].add(here);
    this.creased = false;
    this.sealed = near.collider.source.thin ? sealJoints(near, this.pieces, center, dim) : 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = axis < dim ? this.closeFace(near, center, 2 * axis) : 1;
      const high = axis < dim ? this.closeFace(near, center, 2 * axis + 1) : 1;
      this.mean[axis] = (low + high) / 2;
      this.slope[axis] = low + high > 0 ? (high - low) / this.mean[axis] : 0;
    }
    return true;
  }

  /** For the piece that `close` has just taken. */
  hideCorners(near: NearPiece, center: Vec3, dim: Dim): void {
    let hidden = this.sealed >> 8;
    for (let corner = 0; corner < 1 << dim && near.piece.primitive !== 'plane'; corner++) {
      for (let axis = 0; axis < 3; axis++) probe[axis] = axis < dim ? ((corner >> axis) & 1) - 0.5 : 0;
      if (!this.creased && here.distance + vec3.dot(here.normal, probe) >= 0) continue;
      surfaceAt(near, vec3.add(probe, probe, center) as Vec3, there);
      if (areParted(near, center, here, probe, there)) hidden |= 1 << corner;
    }
    this.hidden |= hidden;
    if (near.collider.source.thin) this.divided |= hidden;
  }

  private closeFace(near: NearPiece, center: Vec3, face: number): number {
    const axis = face >> 1;
    const side = face & 1 ? 1 : -1;
    const before = this.weights[face];
    vec3.copy(probe, center)[axis] += side;
    this.openings[face].add(surfaceAt(near, probe, there));
    this.creased ||= isCreased(near, here, there);
    if (before === 0) return 1;
    const own = this.openings[6].share;
    const other = this.openings[face].share;
    const closed =
      Math.min(own, other) <= LEAST_OPEN || this.sealed & (1 << face) || areParted(near, center, here, probe, there);
    // A closed face's weight goes to the last open one. Lost, it would make the piece bear as if it were that much thicker.
    const further = Math.min(here.distance - side * here.normal[axis], there.distance + side * there.normal[axis]);
    if (openShare(further) <= LEAST_OPEN) this.lastOpen |= 1 << face;
    const inherited = this.lastOpen & (1 << face) ? Math.min(own, other) : 0;
    this.weights[face] = closed ? 0 : (own + other + inherited) / 2;
    return this.weights[face] / before;
  }
}

/** The distance to a stick piece. One thinner than a cell counts as thicker, or it could pass between the nodes. */
export function stickDistance(near: NearPiece, node: Vec3, { distance, normal }: Surface): number {
  if (distance >= BLUR || distance < -0.5) return distance;
  const thin = surfaceAt(near, vec3.scaleAndAdd(probe, node, normal, -distance - 1) as Vec3, there).distance > 0;
  return thin ? distance - 0.5 : distance;
}
