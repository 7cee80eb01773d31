// Moves a vertex by the affine map that best fits its particles: moving least squares (Schaefer et al. 2006). Where
// they tell little, as across a thin sheet, the map falls back on their best rotation (Müller et al. 2005), so rigid
// motion is exact everywhere.
import { mat3, quat, vec3 } from 'gl-matrix';
import { svd } from '../../math/svd.ts';
import { createMat3, lift, type Dim, type Mat3, type Quat, type Vec3 } from '../../math/vectors.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { NEIGHBOURS, type Binding } from './bind.ts';

export const FIT = {
  /** A vertex stays put once less than this share of its particles is left. */
  LEAST_SHARE: 0.3,
  /** How hard the map is pulled toward the rotation, against the particles' spread and the vertex's distance from them. */
  RIGIDITY: 0.01,
  /** The most that the map differs from the rotation. Particles that have torn apart would throw the vertex far out. */
  MOST_STRAIN: 3,
  /** Particles lie on a line if their second singular value is less than this share of the first. */
  LINE: 1e-4,
};

export const SKIN_FIELDS = ['positions', 'normals', 'velocities'] as const;

/** Four numbers to a vertex, as on the GPU. */
export type SkinState = Record<(typeof SKIN_FIELDS)[number], Float32Array<ArrayBuffer>>;

const [u, sigma, transposed] = [createMat3(), new Float64Array(3), createMat3()];
const [first, second, third, fromFirst, fromSecond, fromThird] = Array.from({ length: 6 }, () => lift());

function addOuter(sum: Mat3, weight: number, a: Vec3, b: Vec3): void {
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) sum[3 * column + row] += weight * a[row] * b[column];
  }
}

function addDiagonal(sum: Mat3, value: number): void {
  for (const at of [0, 4, 8]) sum[at] += value;
}

/** The rotation nearest to `covariance`, from its two largest singular vectors alone. */
function bestRotation(out: Mat3, covariance: Mat3, dim: Dim): void {
  mat3.copy(out, covariance);
  // Makes z the largest, so that the rotation is about it.
  if (dim === 2) out[8] = 1 + 2 * mat3.frob(covariance);
  svd(out, u, sigma);
  const [major, minor] = [0, 1, 2].sort((a, b) => Math.abs(sigma[b]) - Math.abs(sigma[a]));
  mat3.transpose(transposed, out);
  vec3.normalize(fromFirst, vec3.transformMat3(fromFirst, pointAt(first, u, 3 * major), transposed));
  vec3.normalize(fromSecond, vec3.transformMat3(fromSecond, pointAt(second, u, 3 * minor), transposed));
  if (Math.abs(sigma[major]) < FIT.LINE) mat3.identity(out);
  else if (Math.abs(sigma[minor]) < FIT.LINE * Math.abs(sigma[major])) {
    mat3.fromQuat(out, quat.rotationTo([0, 0, 0, 1] as Quat, fromFirst, first));
  } else {
    addOuter(out.fill(0), 1, first, fromFirst);
    addOuter(out, 1, second, fromSecond);
    addOuter(out, 1, vec3.cross(third, first, second) as Vec3, vec3.cross(fromThird, fromFirst, fromSecond) as Vec3);
  }
}

/** `moved` has eight numbers to a slot: the position and 1, or zeros if the particle is gone, and then the velocity. */
export function fit(binding: Binding, moved: Float64Array, state: SkinState): void {
  const { dim, spacing, count, vertices, anchors, neighbours, weights } = binding;
  const [spread, covariance, flow, rotation, map] = Array.from({ length: 5 }, createMat3);
  const [place, rest, now, velocity, base, restMean, mean, meanVelocity] = Array.from({ length: 8 }, () => lift());
  for (let vertex = 0; vertex < count; vertex++) {
    for (const sum of [spread, covariance, flow, restMean, mean, meanVelocity]) sum.fill(0);
    pointAt(place, vertices, 8 * vertex);
    let total = 0;
    for (let at = vertex; at < NEIGHBOURS[dim] * count; at += count) {
      const weight = weights[at] * moved[8 * neighbours[at] + 3];
      if (weight === 0) continue;
      pointAt(now, moved, 8 * neighbours[at]);
      if (total === 0) vec3.copy(base, now);
      total += weight;
      vec3.subtract(rest, pointAt(rest, anchors, 4 * neighbours[at]), place);
      vec3.scale(now, vec3.subtract(now, now, base), 1 / spacing);
      pointAt(velocity, moved, 8 * neighbours[at] + 4);
      vec3.scaleAndAdd(restMean, restMean, rest, weight);
      vec3.scaleAndAdd(mean, mean, now, weight);
      vec3.scaleAndAdd(meanVelocity, meanVelocity, velocity, weight);
      addOuter(spread, weight, rest, rest);
      addOuter(covariance, weight, now, rest);
      addOuter(flow, weight, velocity, rest);
    }
    if (total < FIT.LEAST_SHARE) {
      state.velocities.fill(0, 4 * vertex, 4 * vertex + 3);
      continue;
    }
    for (const sum of [restMean, mean, meanVelocity]) vec3.scale(sum, sum, 1 / total);
    for (const sum of [spread, covariance, flow]) mat3.multiplyScalar(sum, sum, 1 / total);
    addOuter(spread, -1, restMean, restMean);
    addOuter(covariance, -1, mean, restMean);
    addOuter(flow, -1, meanVelocity, restMean);

    bestRotation(rotation, covariance, dim);
    mat3.subtract(map, covariance, mat3.multiply(map, rotation, spread));
    addDiagonal(spread, FIT.RIGIDITY * (FIT.RIGIDITY + spread[0] + spread[4] + spread[8] + vec3.sqrLen(restMean)));
    mat3.multiply(map, map, mat3.invert(spread, spread)!);
    mat3.multiplyScalarAndAdd(map, rotation, map, FIT.MOST_STRAIN / Math.max(mat3.frob(map), FIT.MOST_STRAIN));

    vec3.subtract(now, mean, vec3.transformMat3(now, restMean, map));
    state.positions.set(vec3.scaleAndAdd(now, base, now, spacing), 4 * vertex);
    vec3.transformMat3(velocity, restMean, mat3.multiply(flow, flow, spread));
    state.velocities.set(vec3.subtract(velocity, meanVelocity, velocity), 4 * vertex);
    // The cofactors carry an area, and so a normal. A map that has flattened it leaves that to the rotation.
    pointAt(rest, vertices, 8 * vertex + 4);
    vec3.transformMat3(now, rest, mat3.transpose(map, mat3.adjoint(map, map)));
    if (vec3.length(now) < FIT.LINE) vec3.transformMat3(now, rest, rotation);
    state.normals.set(vec3.normalize(now, now), 4 * vertex);
  }
}
