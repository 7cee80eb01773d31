// Tells one scene from another, for checkpoints.
import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { cachedByObject } from '../../math/records.ts';
import { defaultsOf, withoutDefaults } from '../../scene/defaults.ts';
import { usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import type { Scene } from '../../scene/schema.ts';

/** A longer list of numbers is digested in pieces of this length: as JSON, a large heightfield would fit no string. */
const PIECE = 2 ** 16;
const DIGITS_KEPT = 16;
/** They shape nothing that a checkpoint holds. It names its solver apart, whether that was asked for or picked. */
const IGNORED = ['$schema', 'version', 'description', 'duration', 'probes', 'gauges', 'maxFrameTime', 'solver'];

/** SHA-256, in hexadecimal. It does not wait, so that a call after `restore` already sees what was restored. */
export function digest({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  return bytesToHex(sha256(new Uint8Array(buffer, byteOffset, byteLength)));
}

/** With keys in order, so that the same state gives the same bytes. */
export function toJson(value: unknown): Uint8Array<ArrayBuffer> {
  const plain = (_: string, item: unknown): unknown => {
    if (ArrayBuffer.isView(item)) return Array.from(item as Float64Array);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return new TextEncoder().encode(JSON.stringify(value, plain));
}

function condensed(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, condensed(item)]));
  }
  const list = value as number[];
  if (typeof list[0] !== 'number') return Array.from(list, condensed);
  if (list.length <= PIECE) return list;
  const piece = (at: number): string => digest(new Float64Array(list.slice(at * PIECE, (at + 1) * PIECE)));
  return Array.from({ length: Math.ceil(list.length / PIECE) }, (_, at) => piece(at));
}

export function fieldDigest(field: string, value: unknown): string | undefined {
  // A run may go on in other colours, or from another folder.
  const unmarked = ([name, material]: [string, object]): unknown => [
    name,
    { ...material, color: undefined, file: undefined },
  ];
  const kept = field === 'materials' ? Object.entries(value ?? {}).map(unmarked) : value;
  return kept === undefined ? undefined : digest(toJson(condensed(kept))).slice(0, DIGITS_KEPT);
}

/** A digest of each top-level field that shapes the motion, less whatever says no more than a default. */
export const fingerprint = cachedByObject((scene: ResolvedScene): Record<string, string> => {
  const all = Object.entries({ materials: {}, ...withoutDefaults(scene) });
  const fields = all.filter(([field]) => !IGNORED.includes(field));
  return Object.fromEntries(fields.map(([field, value]) => [field, fieldDigest(field, value)!]));
});

/** The other ways in which a checkpoint that fits this scene may have had a field. */
function alternatives(scene: ResolvedScene, field: string): unknown[] {
  // Some checkpoints digest fields as they were written, defaults and all.
  const written = [scene.input[field as keyof Scene], defaultsOf(scene)[field]];
  if (field !== 'materials') return written;
  // Materials that were added after the others change nothing until something is made of them.
  const used = usedMaterials(scene);
  const plain = Object.entries(withoutDefaults(scene).materials ?? {});
  const least = scene.materials.findLastIndex((material) => used.includes(material)) + 1;
  return [...written, ...plain.slice(least).map((_, extra) => Object.fromEntries(plain.slice(0, least + extra)))];
}

/** The fields in which a scene differs, in a way that can matter, from the one with this fingerprint. */
export function differences(scene: ResolvedScene, theirs: Record<string, string>): string[] {
  const ours = fingerprint(scene);
  const fits = (field: string): boolean =>
    IGNORED.includes(field) ||
    ours[field] === theirs[field] ||
    alternatives(scene, field).some((value) => value !== undefined && fieldDigest(field, value) === theirs[field]);
  return Object.keys({ ...ours, ...theirs }).filter((field) => !fits(field));
}
