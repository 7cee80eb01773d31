// The page of `silt view`. A scene's text comes from the gallery, a link, a dropped file, the editor or a saved file.
import { suggest } from '../arguments.ts';
import { checkLimit, INPUT_LIMITS } from '../io/read/input.ts';
import type { GalleryItem } from '../node/viewer/site.ts';
import type { SceneSource } from '../node/viewer/source.ts';
import { listenToEditor, openEditor } from './editor.ts';
import { dropped, sceneAround } from './files.ts';
import { fragmentFor, readFragment } from './link.ts';
import { create, page, showError, showWarning } from './page.ts';
import { SceneLoader } from './scene-loader.ts';

/** How often the page asks whether the scene's files have been saved. */
const WATCH_MILLISECONDS = 700;

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch((cause) => {
    throw new Error(`${url} could not be fetched. Is "silt view" still running?`, { cause });
  });
  if (!response.ok) throw new Error(`${url} could not be fetched: ${response.status}, ${await response.text()}`);
  return response.text();
}

class Viewer {
  private name = '';
  private source: SceneSource = { text: '', inlined: [] };
  /** The gallery's own text of the scene, which a link need not hold. */
  private served: string | undefined;
  /** Counts the scenes that were opened, so that a slow one gives way to a later one. */
  private opened = 0;

  constructor(
    private readonly gallery: GalleryItem[],
    private readonly loader: SceneLoader,
  ) {}

  async openAddress(): Promise<void> {
    const turn = this.begin('');
    const { name: given, text } = await readFragment(location.hash);
    const name = given || this.gallery[0].name;
    const item = this.gallery.find((each) => each.name === name);
    if (!item && text === undefined) {
      const names = this.gallery.map((each) => each.name);
      throw new Error(`There is no scene "${name}" here; ${suggest(name, names)}`);
    }
    const stamp = item?.stamp && (await fetchText(item.stamp));
    const source: SceneSource = item ? JSON.parse(await fetchText(item.url)) : this.source;
    if (turn !== this.opened) return;
    this.setName(name);
    [this.source, this.served] = [source, item && source.text];
    if (stamp) void this.watch(item, stamp, turn);
    await (text === undefined ? this.loader.show(source) : this.edit(text));
  }

  /** The address keeps the change, so that reloading loses nothing. */
  async edit(text: string): Promise<void> {
    this.source = { text, inlined: this.source.inlined };
    void this.loader.show(this.source);
    await this.updateAddress();
  }

  async drop(files: File[]): Promise<void> {
    for (const file of files) dropped.set(file.name.toLowerCase(), file);
    const scene = files.find(({ name }) => /\.jsonc?$/i.test(name));
    const isNamed = files.some(({ name }) => this.source.text.toLowerCase().includes(name.toLowerCase()));
    if (!scene && isNamed) return this.edit(this.source.text);
    const file = scene ?? files.find(({ name }) => /\.(obj|stl|ply|glb|gltf)$/i.test(name)) ?? files[0];
    if (scene) checkLimit(scene, scene.size, INPUT_LIMITS.sceneBytes, 'bytes');
    const text = await (scene ? scene.text() : sceneAround(file));
    this.begin(file.name.replace(/\.\w+$/, ''));
    openEditor();
    await this.edit(text);
  }

  async share(): Promise<void> {
    await this.updateAddress();
    const copied = await navigator.clipboard.writeText(location.href).then(
      () => true,
      () => false,
    );
    const needed = [...dropped.values()].filter(({ name }) => this.source.text.includes(name)).map(({ name }) => name);
    const lacks = needed.length > 0 ? ` It does not hold ${needed.join(', ')}: send that too.` : '';
    showWarning(`${copied ? 'The link is copied.' : 'The link is in the address bar.'}${lacks}`);
  }

  private begin(name: string): number {
    this.loader.clear();
    this.setName(name);
    [this.source, this.served] = [{ text: '', inlined: [] }, undefined];
    return ++this.opened;
  }

  private setName(name: string): void {
    this.name = page.scenes.value = name;
    document.title = name ? `${name} · Silt` : 'Silt';
    for (const link of page.gallery.children) link.ariaCurrent = String(link.textContent === name);
  }

  private async updateAddress(): Promise<void> {
    const { source } = this;
    const fragment = await fragmentFor(this.name, source.text === this.served ? undefined : source.text);
    if (source === this.source) history.replaceState(null, '', fragment);
  }

  /** A saved file replaces what was typed on the page. */
  private async watch({ url, stamp }: GalleryItem, seen: string, turn: number): Promise<void> {
    while (await new Promise((done) => setTimeout(() => done(turn === this.opened), WATCH_MILLISECONDS))) {
      const now = await fetchText(stamp!).catch(() => undefined);
      if (!now) return showWarning('"silt view" has stopped, so the page no longer follows the file.');
      if (now === seen) continue;
      const source: SceneSource = JSON.parse(await fetchText(url));
      if (turn !== this.opened) return;
      // The fault may be mended on the page, which then needs the files.
      if (source.fault) source.inlined = this.source.inlined;
      [seen, this.source, this.served] = [now, source, source.text];
      void this.loader.show(source);
      await this.updateAddress();
    }
  }
}

async function start(): Promise<void> {
  const gallery: GalleryItem[] = JSON.parse(await fetchText('gallery.json'));
  for (const { name, description = '' } of gallery) {
    page.gallery.append(Object.assign(create('a', name), { href: await fragmentFor(name), title: description }));
    page.scenes.append(create('option', name));
  }
  const viewer = new Viewer(gallery, await SceneLoader.open());
  const drop = (files: Iterable<File> = []): unknown =>
    [...files].length > 0 && viewer.drop([...files]).catch(showError);
  listenToEditor((text) => viewer.edit(text).catch(showError));
  addEventListener('hashchange', () => viewer.openAddress().catch(showError));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => drop(event.dataTransfer?.files) && event.preventDefault());
  page.open.onchange = () => {
    drop(page.open.files!);
    page.open.value = '';
  };
  page.scenes.onchange = async () => (location.hash = await fragmentFor(page.scenes.value));
  page.share.onclick = () => viewer.share().catch(showError);
  await viewer.openAddress();
}

start().catch(showError);
