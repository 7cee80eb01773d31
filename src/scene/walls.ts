import { vec3 } from 'gl-matrix';
import type { Quat, Vec3 } from '../math/vectors.ts';
import { partInCells, type Part } from '../shapes/primitives.ts';
import { toGrid, type Lattice } from './lattice.ts';
import type { Collider } from './resolve.ts';

/** A collider as the solver sees it: lengths in cells, speeds in m/s and rad/s. */
export interface Wall {
  position: Vec3;
  rotation: Quat;
  velocity: Vec3;
  spin: Vec3;
  boundary: Collider['boundary'];
  friction: number;
  parts: Part[];
}

export function toWall(lattice: Lattice, { shape, parts, boundary, friction, velocity, spin }: Collider): Wall {
  return {
    position: toGrid(lattice, shape.pose.position),
    rotation: [...shape.pose.rotation],
    velocity: [...velocity],
    spin: [...spin],
    boundary,
    friction,
    parts: parts.map((part) => partInCells(part, lattice.cellSize)),
  };
}

export function isMoving({ velocity, spin }: Pick<Wall, 'velocity' | 'spin'>): boolean {
  return vec3.length(velocity) > 0 || vec3.length(spin) > 0;
}
