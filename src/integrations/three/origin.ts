import { Matrix4, type Object3D } from 'three/webgpu';
import type { Vec3 } from '../../math/vectors.ts';

const shift = new Matrix4();

/** For an object whose vertices count from the simulation's origin: its matrix, which is float64, adds that. */
export function followOrigin(object: Object3D, origin: () => Vec3): void {
  const compose = object.updateMatrix.bind(object);
  object.updateMatrix = () => {
    compose();
    object.matrix.multiply(shift.makeTranslation(...origin()));
  };
}
