import { mat4, vec3, type ReadonlyMat4 } from 'gl-matrix';
import { boundsToYUp, fromYUp, upVector, type Up } from '../math/up.ts';
import { centerOf, mapAxes, type Bounds, type Dim } from '../math/vectors.ts';
import { radiusOf } from './framing.ts';

/**
 * Column-major matrices, as gl-matrix makes them. The projection maps depth to 0..1: `perspectiveZO`, `orthoZO`. Far from
 * the world's origin, make the view a plain array or a Float64Array: float32 has steps of 1 mm at 10 km.
 */
export interface Camera {
  view: ReadonlyMat4;
  projection: ReadonlyMat4;
}

/** gl-matrix's own matrices are float32. */
export const exactMatrix = (): mat4 => mat4.identity(Array<number>(16) as mat4);

/** Radians, from the bottom of the picture to its top. */
const FIELD_OF_VIEW = 0.56;
/** With y up. A 3D scene is seen from the front, the right and above. */
export const TO_EYE = vec3.normalize([0, 0, 0], [0.42, 0.43, 0.8]);

/** The least distance from the centre of a 3D box at which all of it is in sight. */
function distanceFor(bounds: Bounds, aspect: number): number {
  const center = centerOf(bounds);
  const turn = mat4.lookAt(mat4.create(), [0, 0, 0], vec3.negate([0, 0, 0], TO_EYE), upVector('y'));
  const distances = Array.from({ length: 8 }, (_, corner) => {
    const arm = mapAxes((axis) => ((corner >> axis) & 1 ? bounds.max : bounds.min)[axis] - center[axis]);
    const [x, y, z] = vec3.transformMat4(arm, arm, turn);
    return z + Math.max(Math.abs(x) / aspect, Math.abs(y)) / Math.tan(FIELD_OF_VIEW / 2);
  });
  return Math.max(...distances);
}

/** Half the height of a picture that shows all of a 2D box. */
export function halfHeightFor({ min, max }: Bounds, aspect: number): number {
  return Math.max((max[0] - min[0]) / aspect, max[1] - min[1]) / 2;
}

/** The camera that shows all of `bounds`. The last argument pans, orbits and zooms it. `toEye` has y up. */
export function cameraFor(
  bounds: Bounds,
  dim: Dim,
  aspect: number,
  { center = centerOf(bounds), toEye = TO_EYE, zoomOut = 1, up = 'y' as Up } = {},
): Camera {
  const radius = radiusOf(bounds);
  if (dim === 3) {
    const eye = vec3.scaleAndAdd(
      [0, 0, 0],
      center,
      fromYUp(up, toEye),
      zoomOut * distanceFor(boundsToYUp(up, bounds), aspect),
    );
    const near = (zoomOut * radius) / 20;
    const far = Math.max(1, zoomOut) * 100 * radius;
    return {
      view: mat4.lookAt(exactMatrix(), eye, center, upVector(up)),
      projection: mat4.perspectiveZO(mat4.create(), FIELD_OF_VIEW, aspect, near, far),
    };
  }
  const half = zoomOut * halfHeightFor(bounds, aspect);
  return {
    view: mat4.fromTranslation(exactMatrix(), [-center[0], -center[1], -radius]),
    projection: mat4.orthoZO(mat4.create(), -half * aspect, half * aspect, -half, half, 0, 2 * radius),
  };
}
