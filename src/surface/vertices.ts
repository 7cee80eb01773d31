// Each vertex's place and normal: where the field is zero along its edge, or on the wall that it has run into.
import { vec3 } from 'gl-matrix';
import { clamp, saturate } from '../math/scalars.ts';
import { lift, mapAxes, type Vec3 } from '../math/vectors.ts';
import { NO_NODE, type Blocks } from './blocks.ts';
import { BURIED, cutFlag, CUTS, type Walls } from './walls.ts';

export const VERTEX_NUMBERS = {
  /** Of an edge. A vertex keeps this far from its ends, so that no two coincide. */
  MARGIN: 0.01,
  /** How deep in a wall its vertices lie, in voxels, and more for those from further in. They keep their order that way. */
  SUNK: 0.003,
  SQUEEZE: 0.006,
  /** A point that is no deeper than this counts as laid. */
  TOUCHING: 0.002,
  /** A wall with less slant than this runs along an axis, and its vertices go up to this far from a rim. */
  UPRIGHT: 0.01,
  RIM_GAP: 0.2,
};
const { MARGIN, SUNK, SQUEEZE, TOUCHING, UPRIGHT, RIM_GAP } = VERTEX_NUMBERS;

export interface Level {
  blocks: Blocks;
  walls: Walls;
  /** Positive inside. */
  field: Float64Array;
  inside: Uint8Array;
}

/** By central differences, or from one side where the other has no node or lies across a wall. */
function slopeAt({ blocks, walls, field }: Level, node: number): Vec3 {
  return mapAxes((axis) => {
    if (node === NO_NODE || axis >= blocks.dim) return 0;
    const [below, above] = [-1, 1].map((way) => {
      const other = walls.flags[node] & cutFlag(axis, way > 0) ? NO_NODE : blocks.step(node, axis, way);
      return other === NO_NODE ? node : other;
    });
    return (field[above] - field[below]) / (below === node || above === node ? 1 : 2);
  });
}

/**
 * Lays a point on the nearest wall, and then takes it out of the others at a corner. A point of the free surface, whose
 * normal is `level`, stays at its level. Gives the way into the walls.
 */
function layOnWalls({ blocks, walls }: Level, node: number, point: Vec3, snaps: boolean, level: Vec3): Vec3 {
  const [inward, sunk] = [lift(), lift()];
  for (let turn = 0; turn <= blocks.dim; turn++) {
    const { normal, distance } = walls.at(node, point);
    if (distance > (snaps && turn === 0 ? 1 : -TOUCHING)) break;
    // Where the surface is nearly parallel to the wall, its level would lead too far.
    const cosine = turn === 0 ? vec3.dot(normal, level) : 0;
    const slant = cosine * saturate(4 * (0.9 - Math.abs(cosine)));
    const along = vec3.scaleAndAdd(lift(), normal, level, -slant);
    vec3.scaleAndAdd(point, point, along, -distance / vec3.dot(along, normal));
    vec3.scaleAndAdd(sunk, sunk, normal, SQUEEZE * distance - SUNK);
    vec3.subtract(inward, inward, normal);
  }
  vec3.add(point, point, sunk);
  return inward;
}

/**
 * The step that takes a vertex on a wall up to the rim, if that is under a voxel away along an axis. The faces between them
 * have the normals of both, and so should be too thin to see.
 */
function towardRim({ blocks, walls, field }: Level, node: number, inward: Vec3): Vec3 {
  const step = lift();
  let steepest = 0;
  for (let side = 0; side < 2 * blocks.dim; side++) {
    const axis = side >> 1;
    const way = side & 1 ? 1 : -1;
    const other = blocks.step(node, axis, way);
    if (other === NO_NODE || field[other] > 0 || Math.abs(inward[axis]) > UPRIGHT) continue;
    const drop = field[node] - field[other];
    if (drop <= steepest || walls.flags[node] & cutFlag(axis, way > 0)) continue;
    steepest = drop;
    step.fill(0)[axis] = way * Math.max(field[node] / drop - RIM_GAP, 0);
  }
  return step;
}

/** In voxels. */
export function vertexOn(level: Level, edge: number): { position: Vec3; normal: Vec3 } {
  const { blocks, walls, field, inside } = level;
  const lower = edge >> 2;
  const axis = edge & 3;
  const upper = blocks.step(lower, axis, 1);
  const way = inside[lower] ? 1 : -1;
  const [within, without] = way > 0 ? [lower, upper] : [upper, lower];
  const flags = walls.flags[within];
  const beyond = without === NO_NODE ? 0 : walls.flags[without];
  const outer = without === NO_NODE ? 0 : field[without];
  const meetsWall = (flags & cutFlag(axis, way > 0)) !== 0 || (beyond & BURIED) !== 0;
  const share = meetsWall ? 0 : clamp(field[within] / (field[within] - Math.min(outer, 0)), MARGIN, 1 - MARGIN);
  const position = blocks.positionOf(lift(), within);
  position[axis] += way * share;

  const normal = lift();
  if (!meetsWall) {
    vec3.negate(normal, vec3.lerp(normal, slopeAt(level, within), slopeAt(level, without), share));
    // Across a sheet one node thick, central differences cancel.
    normal[axis] = way * Math.max(way * normal[axis], (field[within] - outer) / 2, 1e-6);
    vec3.normalize(normal, normal);
  }
  if ((flags | beyond) === 0) return { position, normal };
  const inward = layOnWalls(
    level,
    lower,
    position,
    meetsWall || ((flags & CUTS) !== 0 && (beyond & CUTS) !== 0),
    normal,
  );
  if (!meetsWall) return { position, normal };
  // Only now, or it could cross the middle of a thin wall.
  position[axis] += way * SUNK;
  const step = towardRim(level, within, inward);
  vec3.add(position, position, step);
  // It may have led into another wall.
  if (vec3.length(step) > 0) layOnWalls(level, lower, position, false, normal);
  inward[axis] += 1e-6 * way;
  return { position, normal: vec3.normalize(normal, inward) as Vec3 };
}
