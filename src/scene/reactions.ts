// Rules by which particles change their material.
import * as z from 'zod/mini';
import { suggest } from '../arguments.ts';
import { show } from '../errors.ts';
import { nonNegative } from '../math/vectors.ts';
import { attributeNamed, type UserAttribute } from './attributes.ts';
import { indexNamed, sceneError } from './validate.ts';

const MAX_REACTIONS = 64;

/** A particle of `material` changes while all the conditions that are given hold. */
export interface ReactionInput {
  material: string;
  /** Another material, or `null` to remove the particle. */
  becomes: string | null;
  /** The name of a material or of a collider. */
  touching?: string;
  /** An attribute of one number, which must be `above` or `below` a value. */
  attribute?: string;
  above?: number;
  below?: number;
  /** Per second: the share of those particles that change. By default all do, at once. */
  rate?: number;
}

/** Materials go by their indices. */
export interface Reaction {
  material: number;
  becomes: number | undefined;
  touchedMaterial: number | undefined;
  touchedCollider: string | undefined;
  /** Which of a particle's numbers must lie between `above` and `below`. */
  number: number | undefined;
  above: number;
  below: number;
  rate: number;
}

export const reactionsSchema = z.optional(
  z
    .array(
      z.strictObject({
        ...{ material: z.string(), becomes: z.nullable(z.string()) },
        ...{ touching: z.optional(z.string()), attribute: z.optional(z.string()) },
        ...{ above: z.optional(z.number()), below: z.optional(z.number()), rate: z.optional(nonNegative) },
      }),
    )
    .check(z.maxLength(MAX_REACTIONS)),
);

/** What a reaction may name. */
interface Names {
  materials: string[];
  colliders: string[];
  attributes: readonly UserAttribute[];
}

function resolveTouch(name: string | undefined, { materials, colliders }: Names, path: string): [number?, string?] {
  if (name === undefined) return [];
  const [isMaterial, isCollider] = [materials.includes(name), colliders.includes(name)];
  if (isMaterial && isCollider) throw sceneError(path, `${show(name)} is both a material and a collider; rename one`);
  if (isMaterial || isCollider) return isMaterial ? [materials.indexOf(name)] : [undefined, name];
  throw sceneError(path, `${show(name)} is no material or collider; ${suggest(name, [...materials, ...colliders])}`);
}

function resolveNumber({ attribute, above, below }: ReactionInput, names: Names, path: string): number | undefined {
  const hasLimit = above !== undefined || below !== undefined;
  if (attribute === undefined) {
    if (hasLimit) throw sceneError(path, 'is missing; "above" and "below" are values of an attribute');
    return undefined;
  }
  const { first, defaults } = attributeNamed(names.attributes, attribute, path);
  if (defaults.length > 1)
    throw sceneError(path, `must have one number, and ${show(attribute)} has ${defaults.length}`);
  if (!hasLimit) throw sceneError(path, 'needs "above" or "below"');
  return first;
}

export function resolveReaction(input: ReactionInput, names: Names, path: string): Reaction {
  const { above = -Infinity, below = Infinity, rate = Infinity } = input;
  const indexOf = (name: string, field: string): number =>
    indexNamed(name, names.materials, 'materials', `${path}.${field}`);
  const material = indexOf(input.material, 'material');
  const becomes = input.becomes === null ? undefined : indexOf(input.becomes, 'becomes');
  const [touchedMaterial, touchedCollider] = resolveTouch(input.touching, names, `${path}.touching`);
  if (becomes === material) throw sceneError(`${path}.becomes`, 'is the material itself; name another, or null');
  if (touchedMaterial === material) throw sceneError(`${path}.touching`, 'is the material itself; name another');
  if (above >= below) throw sceneError(`${path}.below`, `must be over "above", which is ${above}`);
  const number = resolveNumber(input, names, `${path}.attribute`);
  return { material, becomes, touchedMaterial, touchedCollider, number, above, below, rate };
}

/** These materials, and then all that they can become. */
export function withProducts(materials: readonly number[], reactions: readonly Reaction[]): number[] {
  const all = new Set(materials);
  for (const each of all) for (const { material, becomes = each } of reactions) if (material === each) all.add(becomes);
  return [...all];
}
