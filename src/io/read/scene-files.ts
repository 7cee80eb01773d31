// A shape may name a file in place of its arrays, and a custom material in place of its WGSL.
import { SiltError } from '../../errors.ts';
import { sceneError } from '../../scene/validate.ts';
import { DEFAULT_FPS } from '../../shapes/deforming/input.ts';
import type { Widths } from './attributes.ts';
import { badFile, fileNameOf, textOf, type Fields, type InputFile } from './input.ts';
import { parseMesh } from './mesh.ts';
import { parseParticles } from './particles.ts';
import { isSeries, parseSeries, type Folders } from './series.ts';
import { parseTerrain } from './terrain/index.ts';
import type { MeshContext } from './triangles.ts';

export interface SceneContext extends Folders {
  warn(message: string): void;
}

/** The fields that a file gives to each type of shape or material. */
const READERS = new Map<
  unknown,
  (file: InputFile, dim: unknown, context: MeshContext, user: Fields) => Promise<Fields>
>([
  [
    'custom',
    async (file) => {
      const wgsl = textOf(file);
      if (wgsl.trim() === '') throw badFile(file, 'the file is empty.');
      // Not its folder, which a scene would carry into a published page.
      return { wgsl, file: fileNameOf(file.name) };
    },
  ],
  ['mesh', async (file, _, context) => ({ ...(await parseMesh(file, context)) })],
  ['heightfield', (file, dim, context, user) => parseTerrain(file, user, dim, context)],
  [
    'points',
    async (file, dim, { widths }) => {
      const { positions, velocities, attributes } = await parseParticles(file, dim === 2 ? 2 : 3, widths);
      return { positions, ...(velocities && { velocities }), ...(attributes && { attributes }) };
    },
  ],
]);

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** Beside `wgsl`, a material's `file` is only what errors call it. */
function readsFile({ type, wgsl }: Fields, path: string): boolean {
  return type === 'custom'
    ? path.startsWith('materials.') && wgsl === undefined
    : /\.shape(\.top|\.bottom)?$/.test(path) && READERS.has(type);
}

/** A copy of `value` with each shape or material that reads a file replaced. */
export async function mapFileUsers(
  value: unknown,
  replace: (user: Fields & { file: string }, path: string, steps: (string | number)[]) => Fields | Promise<Fields>,
  steps: (string | number)[] = [],
): Promise<unknown> {
  if (Array.isArray(value)) {
    const items = [...value];
    for (const [at, item] of value.entries()) {
      if (isFields(item)) items[at] = await mapFileUsers(item, replace, [...steps, at]);
    }
    return items;
  }
  if (!isFields(value)) return value;
  const { file } = value;
  const path = steps.map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step)).join('');
  if (typeof file === 'string' && readsFile(value, path)) return replace({ ...value, file }, path, steps);
  const entries = Object.entries(value);
  for (const entry of entries) entry[1] = await mapFileUsers(entry[1], replace, [...steps, entry[0]]);
  return Object.fromEntries(entries);
}

/** The scene is not checked yet. A `scale` that is no number or vector is refused later. */
function largestFactor(scale: unknown): number {
  const factors = [scale].flat().filter((factor) => typeof factor === 'number');
  return factors.reduce((largest, factor) => Math.max(largest, Math.abs(factor)), 0) || 1;
}

/** The attributes that a body reads from its shape's file: those that the scene declares, and the shape does not give. */
function widthsFor({ attributes: declared }: Fields, { attributes: given }: Fields, path: string): Widths {
  if (!path.startsWith('bodies[') || !isFields(declared)) return {};
  const wanted = Object.entries(declared).filter(([name]) => !(isFields(given) && Object.hasOwn(given, name)));
  const widths = wanted.map(([name, defaults]) => [name, [defaults].flat().length] as const);
  // The others are refused later, with a better message.
  return Object.fromEntries(widths.filter(([name, width]) => (name === 'color' ? width === 3 : width > 0)));
}

function animationFor({ type, animation, fps = DEFAULT_FPS, loop }: Fields, path: string): MeshContext['animation'] {
  if (type !== 'mesh' || animation === undefined || animation === false) return undefined;
  if (!['boolean', 'string', 'number'].includes(typeof animation))
    throw sceneError(`${path}.animation`, 'must be true, or a name or a number');
  if (!(typeof fps === 'number' && fps > 0)) throw sceneError(`${path}.fps`, 'must be a number over 0');
  return { name: animation as true, fps, loop: loop === true };
}

/** They say how to read a file, and mean nothing once it has been read. */
const OF_READING: Record<string, string[]> = { mesh: ['animation'], heightfield: ['encoding', 'noData'] };

/** A copy of `scene` with what each `file` holds in its place. */
export function inlineSceneFiles(scene: unknown, folders: SceneContext): Promise<unknown> {
  const { read, warn } = folders;
  const loaded = new Map<string, Fields>();
  return mapFileUsers(scene, async ({ file, ...user }, path) => {
    const context: MeshContext = {
      scale: largestFactor(user.scale),
      up: (scene as Fields).up === 'z' ? 'z' : 'y',
      widths: widthsFor(scene as Fields, user, path),
      animation: animationFor(user, path),
      readBeside: (name) => read(file.replace(/[^/\\]*$/, '') + name),
      warn: (message) => warn(`${path}.file: ${file}: ${message}`),
    };
    const key = `${user.type} ${context.scale} ${Object.keys(context.widths!)} ${JSON.stringify([context.animation, user.encoding, user.noData, user.min, user.max])} ${file}`;
    try {
      const reader = READERS.get(user.type)!;
      const load = async (): Promise<Fields> =>
        context.animation && isSeries(file)
          ? { ...(await parseSeries(file, folders, context)) }
          : reader(await read(file), (scene as Fields).dim, context, user);
      if (!loaded.has(key)) loaded.set(key, await load());
    } catch (cause) {
      throw cause instanceof SiltError ? new SiltError(cause.code, `${path}.file: ${cause.message}`, { cause }) : cause;
    }
    const { attributes, placed, ...fields } = loaded.get(key)!;
    const amended = ['fps', 'crs', ...(placed ? ['min', 'max'] : [])];
    const twice = Object.keys(fields).find((field) => field in user && !amended.includes(field));
    for (const field of OF_READING[user.type as string] ?? []) delete user[field];
    if (twice) throw sceneError(`${path}.${twice}`, 'comes from "file"; give one or the other');
    const given = user.attributes ?? {};
    return {
      ...user,
      ...fields,
      ...('crs' in user && { crs: user.crs }),
      ...(isFields(attributes) && isFields(given) && { attributes: { ...attributes, ...given } }),
    };
  });
}
