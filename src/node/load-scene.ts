import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkArgument, suggest } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { badFile, INPUT_LIMITS } from '../io/read/input.ts';
import { parseJson } from '../io/read/json.ts';
import { inlineSceneFiles, mapFileUsers } from '../io/read/scene-files.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import { checkScene } from '../simulation/check.ts';
import { CONSOLE } from '../simulation/observer.ts';
import { rehearse } from '../simulation/timeline/rehearse.ts';
import { reading, readInput } from './files.ts';
import { SIMS_FOLDER } from './package.ts';

export async function shippedScenes(): Promise<string[]> {
  const files = await readdir(SIMS_FOLDER);
  return files
    .filter((file) => file.endsWith('.json'))
    .map((file) => basename(file, '.json'))
    .sort();
}

/** A file of that name comes before a shipped scene, but a folder does not: it may well hold that scene's output. */
async function findScene(source: string): Promise<string> {
  const exists = existsSync(source);
  if (basename(source) !== source || (exists && !statSync(source).isDirectory())) return source;
  const shipped = await shippedScenes();
  if (shipped.includes(source)) return join(SIMS_FOLDER, `${source}.json`);
  if (exists || source.includes('.')) return source;
  throw badFile({ name: source }, `no such file or shipped scene; ${suggest(source, shipped)}`);
}

export interface OpenedScene extends ResolvedScene {
  /** The scene with the absolute path of each file where `input` has its contents. */
  written: Scene;
  /** The absolute path of every file that was read: the scene's own, those that it names, and those that they name. */
  files: string[];
}

/**
 * Reads a scene, lets `edit` change it, reads the files that it names, and checks it. Errors name the scene's file, and
 * so do warnings, which go to standard error.
 */
export async function openScene(source: string, edit?: (scene: unknown) => void): Promise<OpenedScene> {
  const path = await findScene(source);
  const scene = parseJson(await readInput(path, INPUT_LIMITS.sceneBytes));
  edit?.(scene);
  const files = new Set([resolve(path)]);
  try {
    const written = await mapFileUsers(scene, (user) => ({ ...user, file: resolve(dirname(path), user.file) }));
    const input = await inlineSceneFiles(written, {
      async read(file) {
        const contents = await readInput(resolve(file));
        files.add(resolve(file));
        return contents;
      },
      list: (folder) => reading(folder, () => readdir(folder)),
      warn: (message) => CONSOLE.warn(`${source}: ${message}`),
    });
    const checked = await checkScene(input);
    rehearse(checked);
    return { ...checked, written: written as Scene, files: [...files] };
  } catch (cause) {
    if (!(cause instanceof SiltError)) throw cause;
    throw new SiltError(
      cause.code,
      cause.message.replace(/^/gm, () => `${source}: `),
      { cause },
    );
  }
}

/** A checked scene from a JSON file, which may have comments and trailing commas, or by the name of a shipped one. */
export async function loadScene(source: string | URL): Promise<Scene> {
  checkArgument(
    typeof source === 'string' || source instanceof URL,
    'source',
    'the path or URL of a scene file, or the name of a shipped scene',
    source,
  );
  return (await openScene(typeof source === 'string' ? source : fileURLToPath(source))).input;
}
