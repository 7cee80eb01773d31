// The numbers that a scene gives every particle to carry, such as dye or heat.
import * as z from 'zod/mini';
import { nonNegative } from '../math/vectors.ts';
import { LARGEST } from '../shapes/attributes.ts';
import { indexNamed, sceneError } from './validate.ts';

export const MAX_ATTRIBUTE_NUMBERS = 8;

/** By name: a number, or a list of them. */
export type AttributeValues = Record<string, number | readonly number[]>;

export interface UserAttribute {
  name: string;
  /** Where its numbers begin among all that a particle carries. */
  first: number;
  defaults: number[];
  /** m²/s. */
  diffusivity: number;
}

const value = z.number().check(z.gte(-LARGEST), z.lte(LARGEST));
export const attributeValuesSchema = z.optional(
  z.record(z.string(), z.union([value, z.array(value).check(z.minLength(1))])),
);
export const diffusionSchema = z.optional(z.record(z.string(), nonNegative));

/** Files have columns of these names already. */
const TAKEN =
  /^(id|[vnu]?[xyz]|s(xx|yy|zz|xy|yz|xz)|position|velocity|displacement|normal|material|plasticStrain|stress|pressure|volumeRatio|vonMises|damage|red|green|blue|alpha)$/i;

export function resolveAttributes(
  given: AttributeValues = {},
  diffusion: Record<string, number> = {},
): UserAttribute[] {
  let count = 0;
  const attributes = Object.entries(given).map(([name, values]) => {
    const path = `attributes.${name}`;
    const defaults = [values].flat();
    // It becomes a name in WGSL and in files.
    if (!/^[a-z]\w*$/i.test(name)) throw sceneError(path, 'needs a name of letters, digits and _, with a letter first');
    if (TAKEN.test(name)) throw sceneError(path, 'is the name of a field that Silt writes; choose another');
    if (name === 'color' && defaults.length !== 3) throw sceneError(path, 'must be red, green and blue, from 0 to 1');
    const diffusivity = Object.hasOwn(diffusion, name) ? diffusion[name] : 0;
    return { name, first: (count += defaults.length) - defaults.length, defaults, diffusivity };
  });
  if (count > MAX_ATTRIBUTE_NUMBERS) {
    throw sceneError('attributes', `has ${count} numbers; the limit is ${MAX_ATTRIBUTE_NUMBERS}`);
  }
  for (const name of Object.keys(diffusion)) attributeNamed(attributes, name, `diffusion.${name}`);
  return attributes;
}

export function attributeNamed(attributes: readonly UserAttribute[], name: string, path: string): UserAttribute {
  const names = attributes.map((each) => each.name);
  return attributes[indexNamed(name, names, 'attributes', path)];
}

/** All the numbers of a particle that is given these, and has the defaults otherwise. */
export function attributeNumbers(
  attributes: readonly UserAttribute[],
  given: AttributeValues = {},
  path = '',
): number[] {
  const numbers = attributes.flatMap(({ defaults }) => defaults);
  for (const [name, values] of Object.entries(given)) {
    const { first, defaults } = attributeNamed(attributes, name, `${path}.${name}`);
    const own = [values].flat();
    if (own.length !== defaults.length) {
      throw sceneError(
        `${path}.${name}`,
        `must have ${defaults.length} numbers, as its default has, not ${own.length}`,
      );
    }
    numbers.splice(first, own.length, ...own);
  }
  return numbers;
}

/** To the nodes and back spreads a value as diffusion does in this many Δx² / D. */
export const SMOOTHING_TIME = 1 / 4;

/** Seconds: the most that may pass between two rounds of diffusion. */
export function diffusionStep(attributes: readonly UserAttribute[], cellSize: number): number {
  return (SMOOTHING_TIME * cellSize ** 2) / Math.max(0, ...attributes.map(({ diffusivity }) => diffusivity));
}

/** What a table calls each number of one of the scene's attributes. */
export function partNames(name: string, width: number): string[] {
  return width === 1 ? [name] : Array.from({ length: width }, (_, at) => `${name}_${at}`);
}

/** What PLY files call those of `color`. */
export const RGB = ['red', 'green', 'blue'];
