// The eddy viscosity ν = l² γ̇ of Prandtl's mixing length. It is explicit: the next P2G spreads its stress as MLS-MPM does
// (Hu et al. 2018), through C ← C − (4 ν Δt / Δx²) (C + Cᵀ). At most it takes all of C's strain, so it is always stable.
import { shearRate } from '../../math/stretch.ts';
import type { Mat3 } from '../../math/vectors.ts';

/** `mixing` is (l / Δx)². */
export function mixEddies(affine: Mat3, mixing: number, dt: number): void {
  const share = Math.min(4 * mixing * shearRate(affine) * dt, 0.5);
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column <= row; column++) {
      const strain = share * (affine[3 * row + column] + affine[3 * column + row]);
      affine[3 * row + column] -= strain;
      if (column < row) affine[3 * column + row] -= strain;
    }
  }
}
