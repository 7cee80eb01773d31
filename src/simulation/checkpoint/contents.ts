// What a checkpoint notes of its scene, for a later one that has changed.
import { cachedByObject } from '../../math/records.ts';
import type { Collider } from '../../scene/collider.ts';
import { openingNames } from '../../scene/study-schema.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { NamedBody, SavedBody } from '../named-bodies.ts';
import { fieldDigest } from './fingerprint.ts';

export interface Contents {
  /** The scene's own, each with a digest of its shape and motion. */
  colliders: [name: string, digest: string][];
  /** As they are now, in the order of their states. */
  emitters: string[];
  openings?: string[];
  /** The scene's own, each with a digest of its shape. */
  bodies: (SavedBody & { digest: string })[];
}

/** A large mesh takes long to digest. */
const digestOf = cachedByObject((_owner: object, value: unknown) => fieldDigest('', value)!);

export function colliderDigest({ input }: Collider): string {
  return digestOf(input, { ...input, boundary: undefined, friction: undefined, reportTouches: undefined });
}

/** Of those that have names. */
export function bodyDigests({ input: { bodies = [] } }: ResolvedScene): string[] {
  return bodies.filter(({ name }) => name !== undefined).map((body) => digestOf(body, body.shape));
}

export function contentsOf(given: ResolvedScene, live: ResolvedScene, bodies: readonly NamedBody[]): Contents {
  const digests = bodyDigests(given);
  return {
    colliders: given.colliders.map((collider) => [collider.name, colliderDigest(collider)]),
    emitters: live.emitters.map(({ name }) => name),
    openings: (given.input.inlets ?? given.input.outlets) && openingNames(given.input),
    bodies: bodies.map(({ name, firstId, count, mass }, at) => ({ name, firstId, count, mass, digest: digests[at] })),
  };
}
