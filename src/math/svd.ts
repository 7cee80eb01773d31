import { mat3 } from 'gl-matrix';
import { createMat3, type Mat3 } from './vectors.ts';

const MAX_SWEEPS = 12;
const columns = createMat3();

function rotateColumns(matrix: Mat3, p: number, q: number, cos: number, sin: number): void {
  for (let row = 0; row < 3; row++) {
    const first = matrix[p + row];
    const second = matrix[q + row];
    matrix[p + row] = cos * first - sin * second;
    matrix[q + row] = sin * first + cos * second;
  }
}

function dotColumns(p: number, q: number): number {
  return columns[p] * columns[q] + columns[p + 1] * columns[q + 1] + columns[p + 2] * columns[q + 2];
}

function orthogonalize(u: Mat3, p: number, q: number): boolean {
  const pp = dotColumns(p, p);
  const qq = dotColumns(q, q);
  const pq = dotColumns(p, q);
  if (pq * pq <= 1e-28 * pp * qq) return false;
  const half = (qq - pp) / 2;
  const tan = pq / (half + (half < 0 ? -1 : 1) * Math.sqrt(half * half + pq * pq));
  const cos = 1 / Math.sqrt(1 + tan * tan);
  rotateColumns(columns, p, q, cos, cos * tan);
  rotateColumns(u, p, q, cos, cos * tan);
  return true;
}

/**
 * The rotation U and the singular values of F = U Σ Vᵀ, by one-sided Jacobi. Isotropic materials never need V.
 * The values are in no order; the smallest is negative if F is inverted.
 */
export function svd(f: Mat3, u: Mat3, sigma: Float64Array): void {
  mat3.transpose(columns, f);
  mat3.identity(u);
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const xy = orthogonalize(u, 0, 3);
    const xz = orthogonalize(u, 0, 6);
    const yz = orthogonalize(u, 3, 6);
    if (!(xy || xz || yz)) break;
  }
  let smallest = 0;
  for (let axis = 0; axis < 3; axis++) {
    sigma[axis] = Math.sqrt(dotColumns(3 * axis, 3 * axis));
    if (sigma[axis] < sigma[smallest]) smallest = axis;
  }
  if (mat3.determinant(f) < 0) sigma[smallest] *= -1;
}

/** The rotation R that makes the trace of Rᵀ A greatest. Where A leaves that open, as for a rod, it is the least turn. */
export function bestRotation(a: Mat3, dim: 2 | 3): Mat3 {
  const size = mat3.frob(a) || 1;
  const u = createMat3();
  const sigma = new Float64Array(3);
  const full = a.map((entry, at) => entry / size + (at % 4 ? 0 : 1e-6));
  if (dim === 2) return mat3.fromRotation(u, Math.atan2(full[1] - full[3], full[0] + full[4])) as Mat3;
  svd(full, u, sigma);
  // R = U Vᵀ = U Σ⁻¹ Uᵀ A.
  const inverse = createMat3();
  fromPrincipal(
    inverse,
    u,
    sigma.map((value) => 1 / value),
  );
  return mat3.multiply(inverse, inverse, full) as Mat3;
}

/** out = U diag(values) Uᵀ. */
export function fromPrincipal(out: Mat3, u: Mat3, values: Float64Array): void {
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) {
      out[3 * column + row] =
        values[0] * u[row] * u[column] +
        values[1] * u[3 + row] * u[3 + column] +
        values[2] * u[6 + row] * u[6 + column];
    }
  }
}
