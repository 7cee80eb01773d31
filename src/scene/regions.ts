import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../math/vectors.ts';
import { resolveShape, type ShapeInput } from '../shapes/index.ts';
import type { Shape } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import type { Scene, SinkInput } from './schema.ts';
import { indexNamed } from './validate.ts';

/** A region or an emitter. It moves with its carrier, from where both are drawn. */
export interface Rider {
  name: string;
  shape: Shape;
  carrier: Collider | undefined;
  /** The number of the inlet or outlet that it belongs to. Code's lists leave it alone. */
  opening?: number;
}

/** A pin, sink or probe. */
export interface Region extends Rider {
  material: number | undefined;
  /** Of an outlet: it has only what lies above this coordinate. */
  level?: number;
  /** Of an inlet's pin: between these times, it moves material through itself. */
  flow?: { velocity: Vec3; start: number; stop: number };
}

export function carrierNamed(
  name: string | undefined,
  colliders: readonly Collider[],
  path: string,
): Collider | undefined {
  if (name === undefined) return undefined;
  const names = colliders.map((each) => each.name);
  return colliders[indexNamed(name, names, 'colliders', `${path}.collider`)];
}

/** The index of the `material` of whatever lies at `path`. */
export function materialNamed(name: string, { materials = {} }: Scene, path: string): number {
  return indexNamed(name, Object.keys(materials), 'materials', `${path}.material`);
}

/** All that the `shape` of whatever lies at `path` encloses. */
export function regionShape(shape: ShapeInput, { dim, cellSize, up }: Scene, path: string): Shape {
  return resolveShape(shape, dim, cellSize, { as: 'region', up, path: `${path}.shape` });
}

export function resolveRegion(input: SinkInput, scene: Scene, colliders: readonly Collider[], path: string): Region {
  const { name = path, material } = input;
  return {
    name,
    shape: regionShape(input.shape, scene, path),
    material: material === undefined ? undefined : materialNamed(material, scene, path),
    carrier: carrierNamed(input.collider, colliders, path),
  };
}

/** From a collider's centre to the furthest point of what rides on it. Zero if nothing does. */
export function ridersArm(riders: readonly Rider[], collider: Collider): number {
  const armOf = ({ shape, carrier }: Rider): number =>
    carrier === collider
      ? vec3.distance(shape.pose.position, collider.shape.pose.position) + vec3.length(shape.geometry.halfExtents)
      : 0;
  return Math.max(0, ...riders.map(armOf));
}
