// A collider's shape as triangles, or in 2D as segments, for other programs to draw.
import { vec3 } from 'gl-matrix';
import { pointsFromYUp, toYUp, type Up } from '../../math/up.ts';
import { centerOf, lift, mapAxes, type Bounds, type Dim, type Vec3 } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { HeightfieldInput } from '../../shapes/heightfield.ts';
import { flatten, scaledPoints, widthOf } from '../../shapes/numbers.ts';
import { pointAt } from '../../shapes/sampled/faces.ts';
import { toLocal, toWorld } from '../../shapes/shape.ts';
import { placedWithYUp } from '../../shapes/upright.ts';
import { colliderNames, joinMeshes, type Mesh } from './mesh.ts';

const SIDES = 64;
/** Samples along a side of a heightfield. */
const MOST_SAMPLES = 513;
/** A plane is drawn this many times as wide as what pictures show. */
const PLANE_SIZE = 4;

type Faces = { positions: ArrayLike<number>; indices: ArrayLike<number> };

const range = (length: number): number[] => [...Array(length).keys()];

function line(positions: ArrayLike<number>, closed: boolean): Faces {
  const count = positions.length / 3;
  return { positions, indices: range(closed ? count : count - 1).flatMap((at) => [at, (at + 1) % count]) };
}

/** With columns along x and rows along z, it faces up. With `wraps`, the last column joins the first. */
function sheet(
  columns: number,
  rows: number,
  pointOf: (column: number, row: number) => number[],
  wraps = false,
): Faces {
  const across = wraps ? columns : columns - 1;
  const indices = range(across * (rows - 1)).flatMap((quad) => {
    const column = quad % across;
    const first = columns * Math.floor(quad / across);
    const left = first + column;
    const right = first + ((column + 1) % columns);
    return [left, left + columns, right, right, left + columns, right + columns];
  });
  return { positions: range(columns * rows).flatMap((at) => pointOf(at % columns, Math.floor(at / columns))), indices };
}

/** `profile` is radii and heights, from the axis at the bottom, round the outside, and back to the axis. */
function revolved(profile: number[][], dim: Dim): Faces {
  if (dim === 2) {
    const mirrored = profile.slice(1, -1).map(([radius, y]) => [-radius, y]);
    const outline = [...profile, ...mirrored.reverse()].flatMap(([x, y]) => [x, y, 0]);
    return line(outline, true);
  }
  const { positions, indices } = sheet(
    SIDES,
    profile.length,
    (side, ring) => {
      const [radius, y] = profile[ring];
      const angle = (2 * Math.PI * side) / SIDES;
      return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
    },
    true,
  );
  // Each end is one vertex, and the triangles that this collapses are left out.
  const last = SIDES * (profile.length - 1);
  const joined = Array.from(indices, (vertex) => (vertex < SIDES ? 0 : Math.min(vertex, last) - SIDES + 1));
  const isWhole = (at: number): boolean => new Set(joined.slice(at - (at % 3), at - (at % 3) + 3)).size === 3;
  return {
    positions: Array.from(positions).slice(3 * (SIDES - 1), 3 * (last + 1)),
    indices: joined.filter((_, at) => isWhole(at)),
  };
}

function capsuleProfile(radius: number, half: number): number[][] {
  const arc = (first: number, y: number): number[][] =>
    range(SIDES / 4 + 1).map((step) => {
      const angle = (2 * Math.PI * (first + step)) / SIDES;
      return [radius * Math.sin(angle), y - radius * Math.cos(angle)];
    });
  return [...arc(0, -half), ...arc(SIDES / 4, half).slice(half > 0 ? 0 : 1)];
}

function cupProfile(radius: number, half: number, thickness?: number): number[][] {
  const inside = thickness
    ? [
        [radius - thickness, half],
        [radius - thickness, thickness - half],
        [0, thickness - half],
      ]
    : [[0, half]];
  return [[0, -half], [radius, -half], [radius, half], ...inside];
}

function cuboid(size: Vec3, offset: Vec3): Faces {
  const positions = range(24).map(
    (at) => offset[at % 3] + size[at % 3] * ((Math.floor(at / 3) >> (at % 3)) & 1 ? 1 : -1),
  );
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  return { positions, indices: quads.flatMap((quad) => [0, 1, 2, 0, 2, 3].map((corner) => Number(quad[corner]))) };
}

function terrain({ min, max, heights, columns }: HeightfieldInput, dim: Dim): Faces {
  const values = flatten(heights!);
  const size = mapAxes((axis) => (max[axis] ?? 0) - (min[axis] ?? 0));
  const width = dim === 2 ? values.length : (columns ?? widthOf(heights!)!);
  const pointOf = (column: number, row: number): number[] => {
    const shares = [column / (width - 1), values[row * width + column], row / Math.max(values.length / width - 1, 1)];
    return shares.map((share, axis) => (share - 0.5) * size[axis]);
  };
  if (dim === 2)
    return line(
      range(width).flatMap((column) => pointOf(column, 0)),
      false,
    );
  const [across, down] = [width, values.length / width].map((side) => {
    const kept = Math.min(side, MOST_SAMPLES);
    return range(kept).map((at) => Math.round((at * (side - 1)) / (kept - 1)));
  });
  return sheet(across.length, down.length, (column, row) => pointOf(across[column], down[row]));
}

/** The part of a plane that is under `view`. */
function patch({ shape }: Collider, view: Bounds, dim: Dim): Faces {
  const normal = shape.geometry.pieces[0].size;
  const half = (PLANE_SIZE * vec3.distance(view.min, view.max)) / 2;
  const middle = toLocal(lift(), shape.pose, centerOf(view));
  vec3.scaleAndAdd(middle, middle, normal, -vec3.dot(middle, normal));
  const first = vec3.cross(lift(), normal, Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]);
  const second = vec3.cross(lift(), vec3.normalize(first, first), normal);
  const pointOf = (u: number, v: number): number[] =>
    mapAxes((axis) => middle[axis] + half * ((2 * u - 1) * first[axis] + (2 * v - 1) * second[axis]));
  return dim === 2 ? line([...pointOf(1, 0.5), ...pointOf(0, 0.5)], false) : sheet(2, 2, pointOf);
}

function facesOf(collider: Collider, view: Bounds, dim: Dim, up: Up): Faces[] {
  const { shape: input } = collider.input;
  const { geometry } = collider.shape;
  const [radius, half] = toYUp(up, geometry.halfExtents);
  const upright = ({ positions, indices }: Faces): Faces[] => [
    { positions: pointsFromYUp(up, Float64Array.from(positions)), indices },
  ];
  switch (input.type) {
    case 'plane':
      return [patch(collider, view, dim)];
    case 'heightfield':
      return upright(terrain(up === 'z' ? placedWithYUp(input) : input, dim));
    case 'sphere':
    case 'capsule':
      return upright(revolved(capsuleProfile(radius, half - radius), dim));
    case 'cone':
      return upright(
        revolved(
          [
            [0, -half],
            [radius, -half],
            [0, half],
          ],
          dim,
        ),
      );
    case 'box':
    case 'cylinder':
      if (input.type === 'box' && dim === 3) return geometry.pieces.map(({ size, offset }) => cuboid(size, offset));
      return upright(revolved(cupProfile(radius, half, input.thickness), dim));
    case 'mesh':
    case 'polygon': {
      const positions = scaledPoints(input.vertices!, dim, input.scale).map(
        (value, at) => value - geometry.center[at % 3],
      );
      if (input.type === 'polygon') return [line(positions, input.thickness === undefined)];
      const indices = input.indices ? flatten(input.indices) : range(positions.length / 3);
      return [{ positions, indices: outward(indices, input.scale) }];
    }
    case 'points':
    case 'layer':
      return [];
  }
}

/** A `scale` that mirrors a mesh turns its triangles inside out. This turns them back. */
export function outward(indices: ArrayLike<number>, scale: number | readonly number[] = 1): Uint32Array {
  const mirrors = [scale].flat().reduce((product, factor) => product * factor) < 0;
  return Uint32Array.from(indices, (vertex, at) => (mirrors ? indices[at + 2 - 2 * (at % 3)] : vertex));
}

/** Each of the scene's colliders, about its own centre. */
export function colliderMeshes(scene: ResolvedScene, view: Bounds): Mesh[] {
  const { colliders, dim, up } = scene;
  return colliderNames(scene).map((name, at) =>
    joinMeshes(
      facesOf(colliders[at], view, dim, up).map(({ positions, indices }) => ({
        name,
        corners: dim,
        positions: Float32Array.from(positions),
        indices: Uint32Array.from(indices),
      })),
    ),
  );
}

/** A collider's mesh, where the collider starts. */
export function atStart(mesh: Mesh, { shape }: Collider, origin?: Vec3): Mesh {
  const positions = mesh.positions.slice();
  const point = lift();
  const pose = { ...shape.pose, position: mapAxes((axis) => shape.pose.position[axis] - (origin?.[axis] ?? 0)) };
  for (let at = 0; at < positions.length; at += 3)
    positions.set(toWorld(point, pose, pointAt(point, positions, at)), at);
  return { ...mesh, positions, origin };
}
