// The attributes that a body's particles take from the points or vertices of its shape.
import type { Blend, ShapeAttributes } from '../shapes/shape.ts';
import { attributeNamed, type UserAttribute } from './attributes.ts';
import type { Body, ResolvedScene } from './resolved.ts';
import { sceneError } from './validate.ts';

/** A column for each number that the particles carry, where they do not all have the body's. */
export type AttributeColumns = (Float32Array<ArrayBuffer> | undefined)[];

/** The attributes that a body takes from its shape: those that the shape gives, and the body itself does not. */
export function takenFromShape(scene: ResolvedScene, body: Body, index: number): UserAttribute[] {
  const { attributes: given } = body.shape.geometry;
  const isOwn = scene.bodies[index] === body;
  return Object.entries(given?.values ?? {}).flatMap(([name, values]) => {
    const path = `${isOwn ? `bodies[${index}]` : 'body'}.shape.attributes.${name}`;
    const attribute = attributeNamed(scene.attributes, name, path);
    const { first, defaults } = attribute;
    const width = values.length / given!.count;
    if (width !== defaults.length) {
      throw sceneError(path, `must have ${defaults.length} numbers for each point, as its default has, not ${width}`);
    }
    const isSet = isOwn && Object.hasOwn(scene.input.bodies![index].attributes ?? {}, name);
    return isSet || defaults.some((value, at) => value !== body.attributes[first + at]) ? [] : [attribute];
  });
}

export function blended(
  taken: UserAttribute[],
  { values }: ShapeAttributes,
  count: number,
  blendOf: (row: number) => Blend,
): AttributeColumns {
  const columns: AttributeColumns = [];
  for (let row = 0; row < count; row++) {
    const blend = blendOf(row);
    for (const { name, first, defaults } of taken) {
      for (let at = 0; at < defaults.length; at++) {
        let sum = 0;
        for (const [item, share] of blend) sum += share * values[name][defaults.length * item + at];
        (columns[first + at] ??= new Float32Array(count))[row] = sum;
      }
    }
  }
  return columns;
}
