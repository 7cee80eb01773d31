import { resolveShape } from '../shapes/index.ts';
import type { Shape } from '../shapes/shape.ts';
import type { Collider } from './collider.ts';
import type { ProbeInput, RegionInput, Scene } from './schema.ts';
import { indexNamed } from './validate.ts';

/** A pin, sink or probe. */
export interface Region {
  name: string;
  shape: Shape;
  material: number | undefined;
  carrier: Collider | undefined;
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
