// A scene as the viewer gets it: its text, to edit, and what the files that it names hold.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { SiltError } from '../../errors.ts';
import type { Fields } from '../../io/read/input.ts';
import { mapFileUsers } from '../../io/read/scene-files.ts';
import type { OpenedScene } from '../load-scene.ts';

export interface SceneSource {
  text: string;
  /** For each shape or material that names a file: the fields that the file gave it, and those that only said how to read it. */
  inlined: { path: string; name: string; fields: Fields; spent: string[] }[];
  /** Why the scene or its files could not be read. */
  fault?: string;
}

/** With each list of numbers on one line. */
function formatted(scene: unknown): string {
  return JSON.stringify(scene, null, 2).replace(/\[\n[-+\d.e,\s]+\]/g, (list) =>
    list.replace(/\s/g, '').replaceAll(',', ', '),
  );
}

/** `verbatim` gives the file's own text. Otherwise it has no comments and no folders, which a published page must not show. */
export async function sourceOf({ written, input, files }: OpenedScene, verbatim: boolean): Promise<SceneSource> {
  const inlined: SceneSource['inlined'] = [];
  const bare = await mapFileUsers(written, (user, path, steps) => {
    const name = basename(user.file);
    const loaded = steps.reduce((part, step) => part[step] as Fields, input as unknown as Fields);
    const fields = Object.entries(loaded).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(user[key]));
    inlined.push({
      path,
      name,
      fields: Object.fromEntries(fields),
      spent: Object.keys(user).filter((key) => !(key in loaded)),
    });
    return { ...user, file: name };
  });
  return { text: verbatim ? await readFile(files[0], 'utf8') : formatted(bare), inlined };
}

/** The page shows the text of a scene that is refused, with the fault at its line. */
export async function refusedSource(path: string, error: unknown): Promise<SceneSource> {
  if (!(error instanceof SiltError)) throw error;
  const text = error.code === 'limit-exceeded' ? '' : await readFile(path, 'utf8').catch(() => '');
  return { text, inlined: [], fault: error.message };
}
