// A coupling's checkpoint: the length of a JSON header, the header, and Rapier's own snapshot.
import { SiltError } from '../../errors.ts';
import type { Rapier } from './api.ts';
import type { Link, Sides } from './links.ts';

interface Header {
  rapier: string;
  dim: number;
  size: number;
  links: Link[];
}

export function encodeState({ rapier, world, dim }: Sides, links: Link[]): Uint8Array {
  const snapshot = world.takeSnapshot();
  const header: Header = { rapier: rapier.version(), dim, size: snapshot.length, links };
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(4 + text.length + snapshot.length);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  bytes.set(snapshot, 4 + text.length);
  return bytes;
}

function refusal(fault: string, cause?: unknown): SiltError {
  return new SiltError('invalid-file', `This Rapier checkpoint ${fault}.`, { cause });
}

function split(bytes: Uint8Array): [Header, Uint8Array] {
  try {
    const end = 4 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(0, true);
    return [JSON.parse(new TextDecoder().decode(bytes.subarray(4, end))) as Header, bytes.subarray(end)];
  } catch (error) {
    throw refusal('is damaged, or is not one', error);
  }
}

export function decodeState({ rapier, scene }: Sides, bytes: Uint8Array): { world: Rapier.World; links: Link[] } {
  const [header, snapshot] = split(bytes);
  if (header.size !== snapshot.length) throw refusal('is damaged or cut short');
  if (header.rapier !== rapier.version()) throw refusal(`is of Rapier ${header.rapier}, not ${rapier.version()}`);
  const names = (list: readonly { name: string }[]): string => JSON.stringify(list.map(({ name }) => name).sort());
  if (header.dim !== scene.dim || names(header.links) !== names(scene.colliders)) {
    throw refusal('has other colliders than the simulation; restore the simulation first');
  }
  const world = rapier.World.restoreSnapshot(snapshot) as Rapier.World | null;
  if (!world) throw refusal('is damaged: Rapier cannot read it');
  return { world, links: header.links };
}
