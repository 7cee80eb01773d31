// Checks the names in a reaction, and turns them into indices.
import { suggest } from '../arguments.ts';
import { show } from '../errors.ts';
import { attributeNamed, type UserAttribute } from './attributes.ts';
import type { Reaction, ReactionInput } from './reactions.ts';
import { indexNamed, sceneError } from './validate.ts';

/** What a reaction may name. */
interface Names {
  materials: string[];
  colliders: string[];
  attributes: readonly UserAttribute[];
}

function resolveTouch(name: string | undefined, { materials, colliders }: Names, path: string): [number?, string?] {
  if (name === undefined) return [];
  const isMaterial = materials.includes(name);
  const isCollider = colliders.includes(name);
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
