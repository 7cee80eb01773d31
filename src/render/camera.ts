import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { centerOf, mapAxes, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';

/** Column-major matrices, as gl-matrix makes them. The projection maps depth to 0..1: `perspectiveZO`, `orthoZO`. */
export interface Camera {
  view: ReadonlyMat4;
  projection: ReadonlyMat4;
}

/** Radians, from the bottom of the picture to its top. */
export const FIELD_OF_VIEW = 0.56;
const UP: Vec3 = [0, 1, 0];
/** From the front, the right and above. */
const TO_EYE = vec3.normalize([0, 0, 0], [0.42, 0.43, 0.8]);

export const radiusOf = ({ min, max }: Bounds): number => vec3.distance(min, max) / 2;

/** Whether a projection's depth falls with distance. */
export const isReversed = (projection: ReadonlyMat4): boolean =>
  projection[11] * projection[14] < projection[10] * projection[15];

/** The nearest place from which all of a 3D box is in sight. */
export function eyeFor(bounds: Bounds, aspect: number): Vec3 {
  const center = centerOf(bounds);
  const turn = mat4.lookAt(mat4.create(), [0, 0, 0], vec3.negate([0, 0, 0], TO_EYE), UP);
  const distances = Array.from({ length: 8 }, (_, corner) => {
    const arm = mapAxes((axis) => ((corner >> axis) & 1 ? bounds.max : bounds.min)[axis] - center[axis]);
    const [x, y, z] = vec3.transformMat4(arm, arm, turn);
    return z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / Math.tan(FIELD_OF_VIEW / 2);
  });
  return vec3.scaleAndAdd([0, 0, 0], center, TO_EYE, Math.max(...distances)) as Vec3;
}

/** Half the height of a picture that shows all of a 2D box. */
export function halfHeightFor({ min, max }: Bounds, aspect: number): number {
  return Math.max((max[0] - min[0]) / aspect, max[1] - min[1]) / 2;
}

export function cameraFor(bounds: Bounds, dim: Dim, aspect: number): Camera {
  const [center, radius] = [centerOf(bounds), radiusOf(bounds)];
  if (dim === 3) {
    return {
      view: mat4.lookAt(mat4.create(), eyeFor(bounds, aspect), center, UP),
      projection: mat4.perspectiveZO(mat4.create(), FIELD_OF_VIEW, aspect, radius / 20, 100 * radius),
    };
  }
  const half = halfHeightFor(bounds, aspect);
  return {
    view: mat4.fromTranslation(mat4.create(), [-center[0], -center[1], -radius]),
    projection: mat4.orthoZO(mat4.create(), -half * aspect, half * aspect, -half, half, 0, 2 * radius),
  };
}
