import { mapAxes, type Bounds, type Vec3 } from './vectors.ts';

export interface Ray {
  start: Vec3;
  direction: Vec3;
}

export const pointOn = ({ start, direction }: Ray, along: number): Vec3 =>
  mapAxes((axis) => start[axis] + along * direction[axis]);

/** The distances at which a ray's line enters and leaves a box. If it misses, the first is the greater. */
export function clipToBox({ start, direction }: Ray, { min, max }: Bounds): [enter: number, leave: number] {
  const [low, high] = [min, max].map((side) => mapAxes((axis) => (side[axis] - start[axis]) / direction[axis]));
  const ends = (pick: typeof Math.min): Vec3 => mapAxes((axis) => pick(low[axis], high[axis]));
  return [Math.max(...ends(Math.min)), Math.min(...ends(Math.max))];
}
