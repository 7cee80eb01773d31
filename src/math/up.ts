// Whatever has an upright direction is worked out with y up. With z up it is that, turned a quarter about x: y becomes z,
// and z becomes -y. Blender turns glTF's models in the same way.
import { mapAxes, type Bounds, type Quat, type Vec3 } from './vectors.ts';

/** The axis that is up. */
export type Up = 'y' | 'z';

export const Y_TO_Z: Quat = [Math.SQRT1_2, 0, 0, Math.SQRT1_2];

export const upAxis = (up: Up): 1 | 2 => (up === 'z' ? 2 : 1);

export const upVector = (up: Up): Vec3 => mapAxes((axis) => Number(axis === upAxis(up)));

export function fromYUp(up: Up, [x, y, z]: Iterable<number>): Vec3 {
  return up === 'z' ? [x, 0 - z, y] : [x, y, z];
}

export function toYUp(up: Up, [x, y, z]: Iterable<number>): Vec3 {
  return up === 'z' ? [x, z, 0 - y] : [x, y, z];
}

export function boundsToYUp(up: Up, { min, max }: Bounds): Bounds {
  return up === 'z' ? { min: [min[0], min[2], 0 - max[1]], max: [max[0], max[2], 0 - min[1]] } : { min, max };
}

/** In place, for three numbers to a point. */
export function pointsFromYUp<Points extends Float32Array | Float64Array>(up: Up, points: Points): Points {
  for (let at = 0; up === 'z' && at < points.length; at += 3) {
    const height = points[at + 1];
    points[at + 1] = 0 - points[at + 2];
    points[at + 2] = height;
  }
  return points;
}
