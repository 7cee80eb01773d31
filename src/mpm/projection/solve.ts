// Preconditioned conjugate gradients, in the form with one sum for each iteration (Chronopoulos and Gear 1989):
//   z = M r,   w = A z,   γ = r · z,   β = γ / γ',   α = γ / (z · w − β γ / α'),
//   p = z + β p,   s = w + β s,   x += α p,   r −= α s.
// An iteration takes α γ off the error's energy. The solve ends once that is small, and is counted if it never is.
import type { Twin } from '../twin.ts';
import {
  LEAST_ITERATIONS,
  MOST_ITERATIONS,
  RELATIVE_CHANGE,
  LEAST_CHANGE,
  SHORT_CHANGE,
  LONGEST_STRIDE,
} from './constants.ts';
import type { Level } from './levels.ts';
import type { Matrix } from './matrix.ts';
import { Multigrid } from './multigrid.ts';

export interface System {
  /** The operator, or as much of it as the preconditioner knows. */
  matrix: Matrix;
  /** Adds what else the operator has to `products`. */
  addRest(vectors: Float64Array[], products: Float64Array[]): void;
  /** Whether the vectors are the components of one problem. Otherwise only the first decides when to stop. */
  coupled: boolean;
  /** Of the liquid, in kg/m³ × cells. */
  mass: number;
}

function dot(unknowns: Int32Array, a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (const cell of unknowns) sum += a[cell] * b[cell];
  return sum;
}

/** direction = fresh + β direction, and then sum += α direction. */
function stepAlong(
  unknowns: Int32Array,
  sum: Float64Array,
  alpha: number,
  direction: Float64Array,
  fresh: Float64Array,
  beta: number,
): void {
  for (const cell of unknowns) sum[cell] += alpha * (direction[cell] = fresh[cell] + beta * direction[cell]);
}

/** `guesses` may hold values for cells with no unknown, which the first product then sees. It uses up both lists. */
export function solve(
  { timing, counters }: Twin,
  levels: readonly Level[],
  { matrix, addRest, coupled, mass }: System,
  residuals: Float64Array[],
  guesses: Float64Array[],
): Float64Array[] {
  const { unknowns } = matrix;
  const multigrid = new Multigrid(matrix, levels);
  const z = guesses;
  const [x, w, p, s] = [0, 1, 2, 3].map(() => z.map(() => matrix.level.array()));
  const dots = (a: Float64Array[], b: Float64Array[]): number[] => {
    const each = a.map((_, lane) => dot(unknowns, a[lane], b[lane]));
    return coupled ? each.map(() => each.reduce((sum, value) => sum + value)) : each;
  };
  const [alphas, gammas] = [z.map(() => 0), z.map(() => 0)];
  const scale = mass * timing.speedLimit ** 2;
  // The first round takes the guess whole.
  for (let iteration = 0, energy = 0; ; iteration++) {
    if (iteration > 0) z.forEach((_, lane) => multigrid.cycle(residuals[lane], z[lane]));
    z.forEach((vector, lane) => matrix.multiply(vector, w[lane]));
    addRest(z, w);
    const rz = dots(residuals, z);
    const zw = dots(z, w);
    const strides = z.map((_, lane) => {
      const beta = gammas[lane] && rz[lane] / gammas[lane];
      const curvature = zw[lane] - (beta && (beta * rz[lane]) / alphas[lane]);
      const stride = curvature > 0 && rz[lane] > 0 ? rz[lane] / curvature : 0;
      const plain = iteration === 0 || stride > LONGEST_STRIDE;
      const alpha = (alphas[lane] = plain ? 1 : stride);
      gammas[lane] = plain || stride === 0 ? 0 : rz[lane];
      stepAlong(unknowns, x[lane], alpha, p[lane], z[lane], beta);
      stepAlong(unknowns, residuals[lane], -alpha, s[lane], w[lane], beta);
      return stride;
    });
    const gain = iteration === 0 ? Math.max(zw[0], 0) : strides[0] * rz[0];
    energy += gain;
    const converged = gain <= RELATIVE_CHANGE ** 2 * energy + LEAST_CHANGE ** 2 * scale;
    if (iteration < (converged ? LEAST_ITERATIONS : MOST_ITERATIONS)) continue;
    if (!converged && gain > SHORT_CHANGE ** 2 * scale) counters.shortSolves!++;
    return x;
  }
}
