// Particles that have been taken out, as bytes. docs/formats.md has the layout.
import type { Taken } from '../../backends/backend.ts';
import { SiltError } from '../../errors.ts';
import type { Columns } from '../../mpm/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { decodeFile, sourceOf, type FileKind } from './container.ts';
import { encodeFile, joinFile } from './encode.ts';
import { carryOver, layoutOf, softnessOf } from './layout.ts';
import { LAYOUT } from './version-1.ts';

/** Two sums of 32 bits. A game puts chunks back between two frames, and SHA-256 would take ten times as long. */
function checksum({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  const words = new Uint32Array(Math.ceil(byteLength / 4));
  new Uint8Array(words.buffer).set(new Uint8Array(buffer, byteOffset, byteLength));
  let a = byteLength;
  let b = 0;
  for (let at = 0; at < words.length; at++) {
    a = Math.imul(a ^ (a >>> 15) ^ words[at], 0x9e3779b1);
    b = (b + a) | 0;
  }
  return [a, b].map((sum) => (sum >>> 0).toString(16).padStart(32, '0')).join('');
}

const CHUNK: FileKind = { magic: 'SILTPART', noun: 'chunk', digestName: 'checksum', digest: checksum };

/** What tells one set of ids from another. */
export const ticketOf = ({ ids: [ids] }: Columns): string => checksum(ids).replaceAll('0'.repeat(24), '');

export async function encodeChunk(scene: ResolvedScene, { particles, level }: Taken): Promise<Uint8Array> {
  const pieces = await encodeFile(CHUNK, { layout: LAYOUT.write(layoutOf(scene, level)) }, particles);
  return joinFile(pieces, 'takeParticles()', 'Take smaller regions.');
}

/** All of it, or an error. */
export function decodeChunk(scene: ResolvedScene, bytes: Uint8Array): { particles: Columns; softness: number } {
  const [header, readColumns] = decodeFile<{ layout: unknown }>(CHUNK, sourceOf(CHUNK, bytes, checksum));
  const layout = LAYOUT.read(header.layout);
  const { particles, dropped } = carryOver(readColumns(), layout, scene, CHUNK.noun);
  if (dropped.length === 0) return { particles, softness: softnessOf(layout, scene) };
  throw new SiltError('invalid-argument', `This chunk does not fit, so none of it is put back.\n${dropped.join('\n')}`);
}
