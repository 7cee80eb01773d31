import { mat3 } from 'gl-matrix';
import { createMat3, type Mat3 } from '../../math/vectors.ts';

const change = createMat3();

/** F += dt ∇v F. */
export function deform(deformation: Mat3, gradient: Mat3, dt: number): void {
  mat3.multiplyScalarAndAdd(deformation, deformation, mat3.multiply(change, gradient, deformation), dt);
}
