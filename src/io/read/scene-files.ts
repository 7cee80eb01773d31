// Shapes in a scene may name a file in place of their arrays.
import { SiltError } from '../../errors.ts';
import { sceneError } from '../../scene/validate.ts';
import { parseHeightfield } from './heightfield.ts';
import type { InputFile } from './input.ts';
import { parseMesh } from './mesh.ts';
import { parseParticles } from './particles.ts';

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

/** A copy of `value` with each shape that names a file replaced. */
export async function mapFileShapes(
  value: unknown,
  replace: (shape: Fields & { file: string }, path: string) => Fields | Promise<Fields>,
  path = '',
): Promise<unknown> {
  if (Array.isArray(value)) {
    const items = [...value];
    for (const [at, item] of value.entries()) {
      if (isFields(item)) items[at] = await mapFileShapes(item, replace, `${path}[${at}]`);
    }
    return items;
  }
  if (!isFields(value)) return value;
  const { file, type } = value;
  if (path.endsWith('.shape') && typeof file === 'string' && READERS.has(type))
    return replace({ ...value, file }, path);
  const entries = Object.entries(value);
  for (const entry of entries)
    entry[1] = await mapFileShapes(entry[1], replace, path ? `${path}.${entry[0]}` : entry[0]);
  return Object.fromEntries(entries);
}

/** A copy of `scene` in which each shape has arrays in place of its `file`. */
export function inlineSceneFiles(scene: unknown, read: (file: string) => Promise<InputFile>): Promise<unknown> {
  const loaded = new Map<string, Fields>();
  return mapFileShapes(scene, async ({ file, ...shape }, path) => {
    const key = `${shape.type} ${file}`;
    try {
      if (!loaded.has(key)) loaded.set(key, await READERS.get(shape.type)!(await read(file), (scene as Fields).dim));
    } catch (cause) {
      throw cause instanceof SiltError ? new SiltError(cause.code, `${path}.file: ${cause.message}`, { cause }) : cause;
    }
    const fields = loaded.get(key)!;
    const twice = Object.keys(fields).find((field) => field in shape);
    if (twice) throw sceneError(`${path}.${twice}`, 'comes from "file"; give one or the other');
    return { ...shape, ...fields };
  });
}
