import type { Vec3 } from '../../math/vectors.ts';
import type { Surface } from '../surface.ts';

/** Features of a triangle abc, in the order of its baked normals. */
const [A, B, C, AB, BC, CA] = [0, 1, 2, 3, 4, 5];
export const FACE = 6;
export const FEATURES = { CORNER_A: A, CORNER_B: B, CORNER_C: C, EDGE_AB: AB, EDGE_BC: BC, EDGE_CA: CA, FACE };

/** A far box that is under this share of its distance across stands in for all that it holds. */
export const FAR_BOX = 0.5;

/** A search for the point of a surface that is nearest to `point`. */
export class Nearest {
  readonly point: Vec3 = [0.5, 0.5, 0.5];
  /** From the nearest point so far to `point`. */
  readonly away: Vec3 = [0.5, 0.5, 0.5];
  /** Of the triangle, and not of unit length. */
  readonly faceNormal: Vec3 = [0.5, 0.5, 0.5];
  squared = Infinity;
  feature = FACE;

  start(x: number, y: number, z: number): void {
    this.point[0] = x;
    this.point[1] = y;
    this.point[2] = z;
    this.squared = Infinity;
  }

  /** Squared, to the box whose lowest and highest corners lie at `at`. */
  boxDistance(data: ArrayLike<number>, at: number): number {
    const { point } = this;
    const x = Math.max(data[at] - point[0], point[0] - data[at + 3], 0);
    const y = Math.max(data[at + 1] - point[1], point[1] - data[at + 4], 0);
    const z = Math.max(data[at + 2] - point[2], point[2] - data[at + 5], 0);
    return x * x + y * y + z * z;
  }

  /** Takes a box for the nearest thing. */
  acceptBox(data: ArrayLike<number>, at: number): void {
    const { point, away } = this;
    for (let axis = 0; axis < 3; axis++) {
      away[axis] = point[axis] - Math.min(Math.max(point[axis], data[at + axis]), data[at + 3 + axis]);
    }
    this.squared = this.boxDistance(data, at);
    this.feature = A;
  }

  /** Whether the triangle at `at` is the nearest so far (Ericson 2005, section 5.1.5). */
  tryTriangle(data: ArrayLike<number>, at: number): boolean {
    const { point, away, faceNormal } = this;
    const px = point[0] - data[at];
    const py = point[1] - data[at + 1];
    const pz = point[2] - data[at + 2];
    const bx = data[at + 3] - data[at];
    const by = data[at + 4] - data[at + 1];
    const bz = data[at + 5] - data[at + 2];
    const cx = data[at + 6] - data[at];
    const cy = data[at + 7] - data[at + 1];
    const cz = data[at + 8] - data[at + 2];
    const nx = by * cz - bz * cy;
    const ny = bz * cx - bx * cz;
    const nz = bx * cy - by * cx;
    const height = (nx * px + ny * py + nz * pz) / (nx * nx + ny * ny + nz * nz);
    if (!(height * (nx * px + ny * py + nz * pz) < this.squared)) return false;

    const d1 = bx * px + by * py + bz * pz;
    const d2 = cx * px + cy * py + cz * pz;
    const shared = bx * cx + by * cy + bz * cz;
    const d3 = d1 - (bx * bx + by * by + bz * bz);
    const d4 = d2 - shared;
    const d5 = d1 - shared;
    const d6 = d2 - (cx * cx + cy * cy + cz * cz);
    let feature = FACE;
    let u = 0;
    let v = 0;
    if (d1 <= 0 && d2 <= 0) feature = A;
    else if (d3 >= 0 && d4 <= d3) {
      feature = B;
      u = 1;
    } else if (d1 >= 0 && d3 <= 0 && d1 * d4 <= d3 * d2) {
      feature = AB;
      u = d1 / (d1 - d3);
    } else if (d6 >= 0 && d5 <= d6) {
      feature = C;
      v = 1;
    } else if (d2 >= 0 && d6 <= 0 && d5 * d2 <= d1 * d6) {
      feature = CA;
      v = d2 / (d2 - d6);
    } else if (d4 >= d3 && d5 >= d6 && d3 * d6 <= d5 * d4) {
      feature = BC;
      v = (d4 - d3) / (d4 - d3 + d5 - d6);
      u = 1 - v;
    }
    const x = feature === FACE ? height * nx : px - u * bx - v * cx;
    const y = feature === FACE ? height * ny : py - u * by - v * cy;
    const z = feature === FACE ? height * nz : pz - u * bz - v * cz;
    if (!(x * x + y * y + z * z < this.squared)) return false;
    this.squared = x * x + y * y + z * z;
    this.feature = feature;
    away[0] = x;
    away[1] = y;
    away[2] = z;
    faceNormal[0] = nx;
    faceNormal[1] = ny;
    faceNormal[2] = nz;
    return true;
  }

  /** `side` is -1 inside the solid. On the surface itself, the normal is the face's. */
  toSurface(out: Surface, side: number): void {
    const distance = Math.sqrt(this.squared);
    const direction = distance > 0 ? this.away : this.faceNormal;
    const scale = distance > 0 ? side / distance : 1 / Math.hypot(...direction);
    for (let axis = 0; axis < 3; axis++) out.normal[axis] = scale * direction[axis];
    out.distance = side * distance;
  }
}
