import type { Vec3 } from '../math/vectors.ts';

/** Integrals over a solid, about its shape's centre: of 1, of p, and of p ⊗ p. Those of separate solids add up. */
export class Moments {
  volume = 0;
  readonly first: Vec3 = [0, 0, 0];
  readonly second = new Float64Array(9);

  /** Adds a piece, given the mean square distance from its centroid along each axis. A negative volume is a hole. */
  add(volume: number, centroid: Vec3, spread: Vec3 = [0, 0, 0]): this {
    this.volume += volume;
    for (let row = 0; row < 3; row++) {
      this.first[row] += volume * centroid[row];
      this.second[4 * row] += volume * spread[row];
      for (let column = 0; column < 3; column++) {
        this.second[3 * column + row] += volume * centroid[row] * centroid[column];
      }
    }
    return this;
  }

  /** Adds a triangle or a tetrahedron. Its moments are those of point masses at its corners and its centroid. */
  addSimplex(volume: number, corners: readonly Vec3[]): this {
    const count = corners.length;
    const centroid: Vec3 = [0, 0, 0];
    for (const corner of corners) {
      this.add(volume / (count * (count + 1)), corner);
      for (let axis = 0; axis < 3; axis++) centroid[axis] += corner[axis] / count;
    }
    return this.add((volume * count) / (count + 1), centroid);
  }
}
