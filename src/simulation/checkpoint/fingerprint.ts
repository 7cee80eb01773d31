// Tells one scene from another, for checkpoints.
import type { Scene } from '../../scene/schema.ts';

/** A longer list of numbers is digested in pieces of this length: as JSON, a large heightfield would fit no string. */
const PIECE = 2 ** 16;
const DIGITS_KEPT = 16;

/** SHA-256, in hexadecimal. */
export async function digest(bytes: ArrayBufferView): Promise<string> {
  const sum = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>));
  return Array.from(sum, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** With keys in order, so that the same state gives the same bytes. */
export function toJson(value: unknown): Uint8Array {
  const plain = (_: string, item: unknown): unknown => {
    if (ArrayBuffer.isView(item)) return Array.from(item as Float64Array);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return new TextEncoder().encode(JSON.stringify(value, plain));
}

async function condensed(value: unknown): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) {
    const entries = Object.entries(value);
    for (const entry of entries) entry[1] = await condensed(entry[1]);
    return Object.fromEntries(entries);
  }
  const list = value as number[];
  const items = [];
  if (typeof list[0] !== 'number') for (const item of list) items.push(await condensed(item));
  else if (list.length <= PIECE) return list;
  else
    for (let at = 0; at < list.length; at += PIECE)
      items.push(await digest(new Float64Array(list.slice(at, at + PIECE))));
  return items;
}

/**
 * A digest of each top-level field that shapes the motion. A run may go on for longer, in other colours, or from
 * another folder.
 */
export async function fingerprint(scene: Scene): Promise<Record<string, string>> {
  const materials = Object.entries(scene.materials ?? {}).map(([name, material]) => {
    return [name, { ...material, color: undefined, file: undefined }];
  });
  const ignored = { $schema: undefined, version: undefined, description: undefined, duration: undefined };
  const digests: Record<string, string> = {};
  for (const [field, value] of Object.entries({ ...scene, materials, ...ignored })) {
    if (value !== undefined) digests[field] = (await digest(toJson(await condensed(value)))).slice(0, DIGITS_KEPT);
  }
  return digests;
}
