import { mat3 } from 'gl-matrix';
import { fromPrincipal, svd } from './svd.ts';
import { createMat3, type Mat3 } from './vectors.ts';

const NEWTON_STEPS = 4;
/** Of tr V. A last Newton step this small leaves an error near its square. */
const CONVERGED = 1e-6;

const squared = createMat3();
const u = createMat3();
const sigma = new Float64Array(3);

export function trace(matrix: Mat3): number {
  return matrix[0] + matrix[4] + matrix[8];
}

/** b = F Fᵀ. */
export function leftCauchyGreen(out: Mat3, f: Mat3): void {
  mat3.multiply(out, f, mat3.transpose(out, f));
}

/**
 * V of F = V R, given b = F Fᵀ and J = det F. Its trace is the largest root of a quartic, and Cayley-Hamilton gives
 * the rest (Hoger and Carlson 1984). Only a crushed or inverted F needs the SVD.
 */
export function leftStretch(out: Mat3, f: Mat3, b: Mat3, volume: number): void {
  mat3.multiply(squared, b, b);
  const first = trace(b);
  const constant = 2 * (first * first - trace(squared));
  let sum = Math.sqrt(3 * first);
  let step = 0;
  for (let round = 0; round < NEWTON_STEPS; round++) {
    const rest = sum * sum - first;
    step = (rest * rest - 8 * volume * sum - constant) / (4 * sum * rest - 8 * volume);
    sum -= step;
  }
  if (volume > 0.1 && Math.abs(step) < CONVERGED * sum) {
    const pairs = (sum * sum - first) / 2;
    const scale = 1 / (sum * pairs - volume);
    for (let i = 0; i < 9; i++) out[i] = scale * ((sum * sum - pairs) * b[i] - squared[i]);
    for (let i = 0; i < 9; i += 4) out[i] += scale * sum * volume;
  } else {
    svd(f, u, sigma);
    fromPrincipal(out, u, sigma);
  }
}

/** γ̇ = √(2 D′ : D′) of a velocity gradient, which in simple shear is its one entry. */
export function shearRate(g: Mat3): number {
  const normal = (g[0] - g[4]) ** 2 + (g[4] - g[8]) ** 2 + (g[8] - g[0]) ** 2;
  return Math.sqrt((2 / 3) * normal + (g[1] + g[3]) ** 2 + (g[2] + g[6]) ** 2 + (g[5] + g[7]) ** 2);
}
