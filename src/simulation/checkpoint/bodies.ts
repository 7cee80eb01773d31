// Named bodies, as a checkpoint holds them.
import { fromByteArray, toByteArray } from 'base64-js';
import type { NamedBody, SavedBody } from '../named-bodies.ts';

export function saveBodies(bodies: readonly NamedBody[], ofScene: readonly NamedBody[]): SavedBody[] | undefined {
  if (bodies.length === ofScene.length && bodies.every((body, at) => body === ofScene[at])) return undefined;
  return bodies.map((body) => {
    const { name, firstId, count, mass } = body;
    const rest = ofScene.includes(body) ? undefined : fromByteArray(new Uint8Array(body.restPositions().buffer));
    return { name, firstId, count, mass, rest };
  });
}

export function loadBodies(saved: readonly SavedBody[], ofScene: readonly NamedBody[]): NamedBody[] {
  return saved.flatMap(({ rest, ...body }) => {
    if (rest === undefined)
      return ofScene.filter(({ firstId, count }) => firstId === body.firstId && count === body.count);
    const positions = new Float32Array(toByteArray(rest).slice().buffer);
    return [{ ...body, restPositions: () => positions }];
  });
}
