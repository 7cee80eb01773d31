import { quat } from 'gl-matrix';
import { lift, type Quat, type Vec3 } from '../math/vectors.ts';
import { resolveShape } from '../shapes/index.ts';
import { partInCells, type Part } from '../shapes/primitives.ts';
import { toLocal, type Shape } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import { toGrid, type Lattice } from './lattice.ts';
import type { ProbeInput, RegionInput, Scene } from './schema.ts';
import { indexNamed } from './validate.ts';

/** A pin holds the nodes this many cells around it, so that on average the last one lies on its surface. */
export const PIN_MARGIN = 0.499;

/** A pin, sink or probe. */
export interface Region {
  name: string;
  shape: Shape;
  material: number | undefined;
  carrier: Collider | undefined;
}

/** A region as the solver sees it: in cells, and in its carrier's frame if it has one. */
export interface Zone {
  position: Vec3;
  rotation: Quat;
  parts: Part[];
}

export function resolveRegion(
  input: RegionInput & Partial<ProbeInput>,
  { dim, cellSize, materials = {} }: Scene,
  colliders: readonly Collider[],
  path: string,
): Region {
  const { name = path, material, collider } = input;
  const names = colliders.map(({ name }) => name);
  return {
    name,
    shape: resolveShape(input.shape, dim, cellSize, { as: 'region', path: `${path}.shape` }),
    material:
      material === undefined
        ? undefined
        : indexNamed(material, Object.keys(materials), 'materials', `${path}.material`),
    carrier:
      collider === undefined ? undefined : colliders[indexNamed(collider, names, 'colliders', `${path}.collider`)],
  };
}

export function toZone(lattice: Lattice, { shape, carrier }: Region): Zone {
  const parts = shape.geometry.parts.map((part) => partInCells(part, lattice.cellSize));
  const { position, rotation } = shape.pose;
  if (!carrier) return { position: toGrid(lattice, position), rotation, parts };
  const frame = carrier.shape.pose;
  const undo = quat.conjugate([0, 0, 0, 1], frame.rotation);
  return {
    position: lift(toLocal(lift(), frame, position).map((metres) => metres / lattice.cellSize)),
    rotation: quat.multiply(undo, undo, rotation) as Quat,
    parts,
  };
}
