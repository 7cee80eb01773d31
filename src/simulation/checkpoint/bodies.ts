// Named bodies, as a checkpoint holds them.
import { fromByteArray } from 'base64-js';
import type { NamedBody, SavedBody } from '../named-bodies.ts';

/** Nothing if they are just the scene's. */
export function saveBodies(bodies: readonly NamedBody[], ofScene: readonly NamedBody[]): SavedBody[] | undefined {
  if (bodies.length === ofScene.length && bodies.every((body, at) => body === ofScene[at])) return undefined;
  return bodies.map((body) => {
    const { name, firstId, count, mass } = body;
    const rest = ofScene.includes(body) ? undefined : fromByteArray(new Uint8Array(body.restPositions().buffer));
    return { name, firstId, count, mass, rest };
  });
}
