import { resolve } from 'node:path';
import { SiltError } from '../errors.ts';
import { parseHeightfield } from '../io/read/heightfield.ts';
import { INPUT_LIMITS, type InputFile } from '../io/read/input.ts';
import { parseMesh } from '../io/read/mesh.ts';
import { parseParticles } from '../io/read/particles.ts';
import { sceneError } from '../scene/validate.ts';
import { readInput } from './files.ts';

type Fields = Record<string, unknown>;

/** The fields that a file gives to each type of shape. */
const READERS = new Map<unknown, (file: InputFile, dim: unknown) => Promise<Fields>>([
  ['mesh', async (file) => ({ ...(await parseMesh(file)) })],
  [
    'heightfield',
    async (file, dim) => {
      const { heights, columns, rows } = await parseHeightfield(file);
      const middle = Math.floor(rows / 2) * columns;
      return dim === 2 ? { heights: heights.slice(middle, middle + columns) } : { heights, columns };
    },
  ],
  [
    'points',
    async (file, dim) => {
      const { positions, velocities } = await parseParticles(file, dim === 2 ? 2 : 3);
      return { positions, ...(velocities && { velocities }) };
    },
  ],
]);

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** A copy of `scene` in which each shape has arrays in place of its `file`, which is relative to `directory`. */
export async function inlineSceneFiles(scene: unknown, directory: string): Promise<unknown> {
  if (!isFields(scene)) return scene;
  const loaded = new Map<string, Fields>();

  const inlineShape = async (shape: Fields, path: string): Promise<Fields> => {
    const { file, ...rest } = shape;
    const read = READERS.get(shape.type);
    if (!read || typeof file !== 'string') return shape;
    const name = resolve(directory, file);
    const key = `${shape.type} ${name}`;
    try {
      if (!loaded.has(key)) loaded.set(key, await read(await readInput(name, INPUT_LIMITS.fileBytes), scene.dim));
    } catch (cause) {
      throw cause instanceof SiltError ? new SiltError(cause.code, `${path}.file: ${cause.message}`, { cause }) : cause;
    }
    const fields = loaded.get(key)!;
    const twice = Object.keys(fields).find((field) => field in rest);
    if (twice) throw sceneError(`${path}.${twice}`, 'comes from "file"; give one or the other');
    return { ...rest, ...fields };
  };

  const inline = async (value: unknown, path: string): Promise<unknown> => {
    if (Array.isArray(value)) {
      const items = [...value];
      for (const [at, item] of value.entries()) if (isFields(item)) items[at] = await inline(item, `${path}[${at}]`);
      return items;
    }
    if (!isFields(value)) return value;
    if ('file' in value && path.endsWith('.shape')) return inlineShape(value, path);
    const entries = Object.entries(value);
    for (const entry of entries) entry[1] = await inline(entry[1], path ? `${path}.${entry[0]}` : entry[0]);
    return Object.fromEntries(entries);
  };

  return inline(scene, '');
}
