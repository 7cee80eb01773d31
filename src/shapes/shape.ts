import { quat, vec3 } from 'gl-matrix';
import { rotated } from '../math/turns.ts';
import { mapAxes, unionOf, type Bounds, type Quat, type Vec3 } from '../math/vectors.ts';
import type { Moments } from './moments.ts';
import { inverse, pieceSurface, type Piece } from './primitives.ts';
import type { Steps } from './sampled/steps.ts';
import { createSurface } from './surface.ts';

/** Stands in for infinity in a length, in metres: far past any reach, and finite on the GPU. */
export const ENDLESS = 1e9;

export interface Pose {
  position: Vec3;
  rotation: Quat;
}

/** What a mesh was taken for. A capped solid has a wide opening, and would be a sheet as a collider. */
export type MeshReading = 'solid' | 'sheet' | 'solid and sheet' | 'capped solid' | 'shell';

/** Points or vertices, each with its share. */
export type Blend = [item: number, share: number][];

/** What a shape gives for the scene's attributes. */
export interface ShapeAttributes {
  /** Of the points or vertices. */
  count: number;
  values: Record<string, ArrayLike<number>>;
  /** What a particle takes at a point of the shape's own frame. Absent if the points are the particles. */
  blendAt?(point: Vec3): Blend;
}

/** What a kind of shape makes of its parameters. Everything but `center` is in the shape's own frame. */
export interface Geometry {
  center: Vec3;
  /** Half the size of the box that holds it; z is 0 in 2D. */
  halfExtents: Vec3;
  /** The shape as a solid. */
  pieces: Piece[];
  /** Everything outside the shape as a solid, where that is more than each piece turned inside out. */
  containerPieces?: Piece[];
  /** Does the work behind `containerPieces`, where that is long. */
  bakeContainer?(): Steps<unknown>;
  /** Where that is quicker or surer to tell than the distance. */
  contains?(point: Vec3): boolean;
  /** For `Shape.localDepth`, where the pieces are costly or absent. */
  depth?(point: Vec3, most: number): number;
  takenFor?: MeshReading;
  /** Whether a mesh's faces cross too often for the buried ones to be found. It may take as long as baking does. */
  isTangled?(): boolean;
  /** Particles that are given one by one, three numbers each. Such a shape has no solid. */
  points?: { positions: Float64Array; velocities?: Float64Array };
  /** The velocities of a cloud that is filled, three numbers each, and which of them applies at a point. */
  flow?: { velocities: Float64Array; nearest(point: Vec3): number };
  attributes?: ShapeAttributes;
  /** Absent if it has no volume. */
  moments?(): Moments;
}

const local: Vec3 = [0, 0, 0];
const undo: Quat = [0, 0, 0, 1];
const scratch = createSurface();

export function toLocal(out: Vec3, { position, rotation }: Pose, point: Vec3): Vec3 {
  vec3.transformQuat(out, vec3.subtract(out, point, position), quat.conjugate(undo, rotation));
  return out;
}

/** A direction of the world, in the frame of a pose. */
export function localDirection({ rotation }: Pose, direction: Vec3): Vec3 {
  return rotated(direction, quat.conjugate(undo, rotation) as Quat);
}

export function toWorld(out: Vec3, { position, rotation }: Pose, point: Vec3): Vec3 {
  vec3.add(out, vec3.transformQuat(out, point, rotation), position);
  return out;
}

/** `inner`, which is given in the frame of `outer`, in the world. */
export function composePoses(outer: Pose, inner: Pose): Pose {
  const rotation = quat.multiply([0, 0, 0, 1], outer.rotation, inner.rotation);
  return { position: toWorld([0, 0, 0], outer, inner.position), rotation: quat.normalize(rotation, rotation) as Quat };
}

/** A geometry placed in the world, in metres. */
export class Shape {
  readonly bounds: Bounds;

  constructor(
    readonly type: string,
    readonly geometry: Geometry,
    /** Of the shape's centre. */
    readonly pose: Pose,
  ) {
    const corners = Array.from({ length: 8 }, (_, corner) => {
      const point = mapAxes((axis) => ((corner >> axis) & 1 ? 1 : -1) * geometry.halfExtents[axis]);
      return { min: toWorld(point, pose, point), max: point };
    });
    this.bounds = unionOf(corners);
  }

  /** Signed: negative inside. */
  distance(x: number, y: number, z: number): number {
    return this.localDistance(toLocal(local, this.pose, vec3.set(local, x, y, z) as Vec3));
  }

  localDistance(point: Vec3): number {
    let nearest = Infinity;
    for (const piece of this.geometry.pieces) {
      pieceSurface(piece, point, scratch);
      nearest = Math.min(nearest, scratch.distance);
    }
    return nearest;
  }

  contains(x: number, y: number, z: number): boolean {
    return this.localContains(toLocal(local, this.pose, vec3.set(local, x, y, z) as Vec3));
  }

  localContains(point: Vec3): boolean {
    return this.geometry.contains?.(point) ?? this.localDistance(point) <= 0;
  }

  /** A point inside is at least this far from the outside. It need not look further than `most`. */
  localDepth(point: Vec3, most: number): number {
    const { geometry } = this;
    return geometry.depth?.(point, most) ?? -this.localDistance(point);
  }

  solidPieces(container: boolean): Piece[] {
    const { geometry } = this;
    return container ? (geometry.containerPieces ?? geometry.pieces.map(inverse)) : geometry.pieces;
  }
}

export function isEndless(shape: Shape): boolean {
  return shape.geometry.halfExtents[0] >= ENDLESS;
}
