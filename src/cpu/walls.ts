import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../math/vectors.ts';
import { createSurface, partSurface, type Part, type Surface } from '../shapes/primitives.ts';
import { toLocal } from '../shapes/shape.ts';
import type { CpuWall as Wall } from './motion.ts';

/** Cells from a wall within which a particle's neighbourhood holds a share of it. */
export const WALL_RANGE = 2;

export interface WallPart {
  wall: Wall;
  part: Part;
}

const local: Vec3 = [0.5, 0.5, 0.5];
const surface = createSurface();

export function wallSurface({ wall, part }: WallPart, point: Vec3, out: Surface): void {
  if (wall.rotation[3] === 1) {
    local[0] = point[0] - wall.position[0];
    local[1] = point[1] - wall.position[1];
    local[2] = point[2] - wall.position[2];
    partSurface(part, local, out);
    return;
  }
  partSurface(part, toLocal(local, wall, point), out);
  vec3.transformQuat(out.normal, out.normal, wall.rotation);
}

export function wallVelocity(out: Vec3, wall: Wall, point: Vec3, cellSize: number): void {
  const { position, velocity, spin } = wall;
  const x = cellSize * (point[0] - position[0]);
  const y = cellSize * (point[1] - position[1]);
  const z = cellSize * (point[2] - position[2]);
  out[0] = velocity[0] + spin[1] * z - spin[2] * y;
  out[1] = velocity[1] + spin[2] * x - spin[0] * z;
  out[2] = velocity[2] + spin[0] * y - spin[1] * x;
}

/** The parts that may come near a ball, if no wall moves further than `travel`. */
export function nearParts(walls: readonly Wall[], center: Vec3, radius: number, travel: number): WallPart[] {
  return walls.flatMap((wall) =>
    wall.parts
      .map((part) => ({ wall, part }))
      .filter((near) => {
        wallSurface(near, center, surface);
        return surface.distance < radius + WALL_RANGE + (wall.moves ? travel : 0);
      }),
  );
}
