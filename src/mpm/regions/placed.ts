// Where a region lies on the grid.
import { quat } from 'gl-matrix';
import { upAxis } from '../../math/up.ts';
import { lift, type Quat, type Vec3 } from '../../math/vectors.ts';
import { toGrid, type Lattice } from '../../scene/lattice.ts';
import type { Region, Rider } from '../../scene/regions.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { pieceInCells, type Piece } from '../../shapes/primitives.ts';
import { toLocal, type Pose } from '../../shapes/shape.ts';

/** A region as the solver sees it: in cells, and in its carrier's frame if it has one. */
export interface GridRegion {
  position: Vec3;
  rotation: Quat;
  pieces: Piece[];
}

/** Its centre, and the turn from the axes that it is drawn in: on the grid, or in its carrier's frame. */
export function anchorOf(lattice: Lattice, { shape, carrier }: Rider): Pose {
  if (!carrier) return { position: toGrid(lattice, shape.pose.position), rotation: [0, 0, 0, 1] };
  const frame = carrier.shape.pose;
  return {
    position: lift(toLocal(lift(), frame, shape.pose.position).map((metres) => metres / lattice.cellSize)),
    rotation: quat.conjugate([0, 0, 0, 1], frame.rotation) as Quat,
  };
}

export function toGridRegion(lattice: Lattice, region: Region): GridRegion {
  const { geometry, pose } = region.shape;
  const { position, rotation } = anchorOf(lattice, region);
  const pieces = geometry.pieces.map((piece) => pieceInCells(piece, lattice.cellSize));
  return { position, rotation: quat.multiply(rotation, rotation, pose.rotation) as Quat, pieces };
}

/** The grid coordinate along the axis that is up, under which a region has nothing. */
export function levelOf(scene: ResolvedScene, { level = -Infinity }: Region): number {
  return toGrid(scene, [level, level, level])[upAxis(scene.up)];
}
