import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SiltError } from '../../errors.ts';
import { utf8 } from '../../io/bytes.ts';
import { INPUT_LIMITS } from '../../io/read/input.ts';
import { parseJson } from '../../io/read/json.ts';
import type { Scene } from '../../scene/schema.ts';
import { readInput, writeWhole, writing } from '../files.ts';
import { openScene, shippedScenes } from '../load-scene.ts';
import { refuseToReplaceInputs } from '../output/inputs.ts';
import { SIMS_FOLDER, VIEWER_FOLDER } from '../package.ts';
import { sourceOf, type SceneSource } from './source.ts';

/** Megabytes each, so they are not bundled: the page loads one from the installed package if a scene needs it. */
const RAPIERS = ['rapier2d', 'rapier3d'];

/** All that the viewer has, by relative URL. No request is ever turned into a path on disk. */
export type Site = Map<string, () => Promise<Uint8Array>>;

/** An item of `gallery.json`. The first is the one that the page opens with. */
export interface GalleryItem {
  name: string;
  description?: string;
  url: string;
  /** The URL of a text that changes whenever one of the scene's files is saved. */
  stamp?: string;
}

export interface GalleryScene extends Omit<GalleryItem, 'url' | 'stamp'> {
  /** Called for each request, so that reloading the page shows a file's edits. */
  load(): Promise<SceneSource>;
  stamp?(): Promise<unknown>;
}

/** The files that a scene names are held as typed arrays. */
function toJson(value: unknown): Uint8Array {
  return utf8(JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? Array.from(item as Float64Array) : item)));
}

async function galleryScene(name: string): Promise<GalleryScene> {
  const path = join(SIMS_FOLDER, `${name}.json`);
  const { description } = parseJson(await readInput(path, INPUT_LIMITS.sceneBytes)) as Scene;
  return { name, description, load: async () => sourceOf(await openScene(path), true) };
}

/** The viewer with the shipped scenes, and before them `first`, which takes the place of one of the same name. */
export async function viewerSite(first: GalleryScene): Promise<Site> {
  const others = (await shippedScenes()).filter((name) => name !== first.name);
  const scenes = [first, ...(await Promise.all(others.map(galleryScene)))];
  const site: Site = new Map(
    (await readdir(VIEWER_FOLDER)).map((file) => [file, () => readFile(join(VIEWER_FOLDER, file))]),
  );
  for (const name of RAPIERS) {
    site.set(`${name}.js`, () => readFile(new URL(import.meta.resolve(`@dimforge/${name}-compat`))));
  }
  const gallery = scenes.map(({ name, description, load, stamp }, index): GalleryItem => {
    const url = `scenes/${index}.json`;
    site.set(url, async () => toJson(await load()));
    if (stamp) site.set('stamp.json', async () => toJson(await stamp()));
    return { name, description, url, stamp: stamp && 'stamp.json' };
  });
  return site.set('gallery.json', async () => toJson(gallery));
}

/** `inputs` are the files that its scene is read from. */
export async function writeSite(site: Site, folder: string, overwrite: boolean, inputs: string[]): Promise<void> {
  const paths = [...site.keys()].map((url) => join(folder, url));
  await refuseToReplaceInputs(paths, inputs);
  const taken = paths.find((path) => existsSync(path));
  if (taken && !overwrite) {
    throw new SiltError('invalid-argument', `${taken} exists. Add --overwrite, or choose another --out.`);
  }
  for (const [url, read] of site) {
    const path = join(folder, url);
    const bytes = await read();
    await writing(path, () => mkdir(dirname(path), { recursive: true }));
    await writeWhole(path, [bytes]);
  }
}
