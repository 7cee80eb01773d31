// Named bodies, as a checkpoint holds them.
import type { NamedBody, SavedBody } from '../named-bodies.ts';

export function saveBodies(
  bodies: readonly NamedBody[],
  ofScene: readonly NamedBody[],
  toBase64: (bytes: Uint8Array) => string,
): SavedBody[] | undefined {
  if (bodies.length === ofScene.length && bodies.every((body, at) => body === ofScene[at])) return undefined;
  return bodies.map((body) => {
    const { name, firstId, count, mass } = body;
    const rest = ofScene.includes(body) ? undefined : toBase64(new Uint8Array(body.restPositions().buffer));
    return { name, firstId, count, mass, rest };
  });
}

export function loadBodies(saved: readonly SavedBody[], ofScene: readonly NamedBody[]): NamedBody[] {
  return saved.flatMap(({ rest, ...body }) => {
    if (rest === undefined)
      return ofScene.filter(({ firstId, count }) => firstId === body.firstId && count === body.count);
    const positions = new Float32Array(Uint8Array.from(atob(rest), (letter) => letter.charCodeAt(0)).buffer);
    return [{ ...body, restPositions: () => positions }];
  });
}
