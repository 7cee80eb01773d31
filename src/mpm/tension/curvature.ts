// The curvature of the material's surface near a node: κ = −div(∇c / |∇c|) of the smoothed fill c (Brackbill et al. 1992).
// Colliders are left out of the smoothing, so that a surface meets them at a right angle.
import { vec3 } from 'gl-matrix';
import { clamp, openShare } from '../../math/scalars.ts';
import { mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import type { Surface } from '../../shapes/surface.ts';
import { FILTER_REACH, FILTERS, FULL_SLOPE, LEAST_SLOPE, LOGIT_DEPTH, MOST_FILL } from './constants.ts';

/** The derivatives along x, y and z that each sum is of: the value, the gradient, and the Hessian's xx, yy, zz, yz, xz, xy. */
const ORDERS = ['000', '100', '010', '001', '200', '020', '002', '011', '101', '110'].map((orders) =>
  [...orders].map(Number),
);
const FLAT = [[1], [0], [0]];

export interface Curvature {
  /** For a cell, and as if at the surface itself. It is positive on a drop. */
  curvature: number;
  /** Of the smoothed fill, for a cell. It fades to zero away from the surface. */
  slope: Vec3;
}

export function curvatureAt(
  dim: Dim,
  fillAt: (x: number, y: number, z: number) => number,
  walls: readonly Surface[],
): Curvature {
  const fills = new Float64Array(ORDERS.length);
  const opens = new Float64Array(ORDERS.length);
  const [depth, layers] = dim === 3 ? [FILTER_REACH, FILTERS] : [0, FLAT];
  for (let z = -depth; z <= depth; z++) {
    for (let y = -FILTER_REACH; y <= FILTER_REACH; y++) {
      for (let x = -FILTER_REACH; x <= FILTER_REACH; x++) {
        let open = 1;
        for (const { distance, normal } of walls)
          open *= openShare(distance + normal[0] * x + normal[1] * y + normal[2] * z);
        const fill = Math.min(fillAt(x, y, z), MOST_FILL * open);
        for (let at = 0; at < ORDERS.length; at++) {
          const orders = ORDERS[at];
          const weight =
            FILTERS[orders[0]][x + FILTER_REACH] * FILTERS[orders[1]][y + FILTER_REACH] * layers[orders[2]][z + depth];
          fills[at] += weight * fill;
          opens[at] += weight * open;
        }
      }
    }
  }
  const open = Math.max(opens[0], 1e-3);
  const fraction = fills[0] / open;
  const rest = fills.map((sum, at) => (sum - fraction * opens[at]) / open);
  const gradient = mapAxes((axis) => rest[1 + axis]);
  const size = Math.max(vec3.length(gradient), 1e-6);
  const [x, y, z] = gradient.map((part) => part / size);
  const alongNormal =
    rest[4] * x * x + rest[5] * y * y + rest[6] * z * z + 2 * (rest[7] * y * z + rest[8] * x * z + rest[9] * x * y);
  // The quotient's other terms, -(∇c ∇oᵀ + ∇o ∇cᵀ) / o, lie along the normal and cancel here.
  const ofLevel = clamp((alongNormal - rest[4] - rest[5] - rest[6]) / size, -1, 1);
  const bounded = clamp(fraction, 0.03, 0.97);
  const outside = LOGIT_DEPTH * Math.log((1 - bounded) / bounded);
  const fade = clamp((size - LEAST_SLOPE) / (FULL_SLOPE - LEAST_SLOPE), 0, 1);
  return {
    curvature: ofLevel / Math.max(1 - (outside * ofLevel) / (dim - 1), 0.5),
    slope: mapAxes((axis) => fade * gradient[axis]),
  };
}
