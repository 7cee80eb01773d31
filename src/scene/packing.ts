// A lattice that is cut to a round shape has steps, on which a sliding body would bump. So its particles are shifted, by less
// than a spacing, until the grid sees the smooth shape that was drawn (particle packing, Colagrossi et al. 2012).
import { saturate } from '../math/scalars.ts';
import { mapAxes, type Dim, type Vec3 } from '../math/vectors.ts';
import { pointAt } from '../shapes/sampled/faces.ts';
import { toLocal, toWorld, type Shape } from '../shapes/shape.ts';
import type { ResolvedScene } from './resolved.ts';

const ROUNDS = 25;
const RATE = 0.7;
/** Cells around the shape's box that the grid reaches. */
const MARGIN = 3;
/** In spacings: only particles this near the surface move. */
const DEPTH = 4;

/** A dense grid in the shape's frame, with quadratic B-splines. */
class Fill {
  readonly values: Float64Array;
  private readonly sizes: Vec3;

  constructor(
    private readonly dim: Dim,
    private readonly cellSize: number,
    private readonly halfExtents: Vec3,
    private readonly shift: number,
  ) {
    this.sizes = mapAxes((axis) => (axis < dim ? Math.ceil((2 * halfExtents[axis]) / cellSize) + 2 * MARGIN + 2 : 1));
    this.values = new Float64Array(this.sizes[0] * this.sizes[1] * this.sizes[2]);
  }

  /** Calls `visit` for each node around a point, with its weight and the cells from the point to it. */
  around(point: Vec3, visit: (node: number, weight: number, x: number, y: number, z: number) => void): void {
    const { dim, sizes } = this;
    const cells = mapAxes((axis) =>
      axis < dim ? (point[axis] + this.halfExtents[axis]) / this.cellSize + MARGIN + this.shift : 0,
    );
    const [x, y, z] = cells.map(Math.round);
    const spline = (gap: number): number => (Math.abs(gap) < 0.5 ? 0.75 - gap * gap : 0.5 * (1.5 - Math.abs(gap)) ** 2);
    for (let k = z - dim + 2; k <= z + dim - 2; k++) {
      for (let j = y - 1; j <= y + 1; j++) {
        const outer = spline(j - cells[1]) * (dim === 3 ? spline(k - cells[2]) : 1);
        for (let i = x - 1; i <= x + 1; i++)
          visit(
            i + sizes[0] * (j + sizes[1] * k),
            outer * spline(i - cells[0]),
            i - cells[0],
            j - cells[1],
            k - cells[2],
          );
      }
    }
  }

  add(point: Vec3, share: number): void {
    this.around(point, (node, weight) => (this.values[node] += weight * share));
  }
}

/** `positions` are all the lattice sites that the shape contains, in the world. It changes them in place. */
export function pack(
  { dim, cellSize, spacing, particlesPerCell }: ResolvedScene,
  shape: Shape,
  positions: Float64Array,
): void {
  const { halfExtents } = shape.geometry;
  // What the particles fill, less what the shape does. That is zero at a depth, so only the sites near the surface are summed.
  // One grid would miss bumps that lie between its nodes, and those show once the body turns.
  const grids = [0, 0.5].map((shift) => new Fill(dim, cellSize, halfExtents, shift));
  const addExcess = (point: Vec3, share: number): void => grids.forEach((grid) => grid.add(point, share));
  const rim: { site: Vec3; depth: number; held: number }[] = [];
  const share = 1 / particlesPerCell;
  const sites = mapAxes((axis) => (axis < dim ? Math.max(1, Math.round((2 * halfExtents[axis]) / spacing)) + 2 : 1));
  for (let at = 0; at < sites[0] * sites[1] * sites[2]; at++) {
    const place = [at % sites[0], Math.floor(at / sites[0]) % sites[1], Math.floor(at / (sites[0] * sites[1]))];
    const site = mapAxes((axis) => (place[axis] - (sites[axis] - 1) / 2) * spacing);
    const depth = shape.localDepth(site, spacing) / spacing;
    if (Math.abs(depth) < 1) rim.push({ site, depth, held: Number(shape.localContains(site)) });
  }
  // The lattice holds a little more or less than the shape. Unless the surface is moved to fit, that would gather in lumps.
  const surplus = ({ depth, held }: (typeof rim)[number], offset: number): number =>
    held - saturate(0.5 + depth + offset);
  let offset = 0;
  for (let round = 0; round < 3 && rim.length > 0; round++) {
    offset += (2 * rim.reduce((sum, each) => sum + surplus(each, offset), 0)) / rim.length;
  }
  for (const each of rim) addExcess(each.site, share * surplus(each, offset));
  const moving = new Map<number, Vec3>();
  for (let at = 0; at < positions.length; at += 3) {
    const point = toLocal([0, 0, 0], shape.pose, pointAt([0, 0, 0], positions, at));
    if (shape.localDepth(point, DEPTH * spacing) < DEPTH * spacing) moving.set(at, point);
  }
  for (let round = 0; round < ROUNDS; round++) {
    const moves = Array.from(moving.values(), (point): [Vec3, Vec3] => {
      const to: Vec3 = [...point];
      for (const grid of grids)
        grid.around(point, (node, weight, ...way) => {
          for (let axis = 0; axis < dim; axis++)
            to[axis] -= (RATE / grids.length) * cellSize * 4 * weight * way[axis] * grid.values[node];
        });
      return [point, to];
    });
    for (const [point, to] of moves.filter(([, to]) => shape.localContains(to))) {
      addExcess(point, -share);
      addExcess(Object.assign(point, to), share);
    }
  }
  for (const [at, point] of moving) positions.set(toWorld([0, 0, 0], shape.pose, point), at);
}
