// The page of `silt view`: a gallery, of which the address's fragment picks the scene that plays.
import { requestBestDevice } from '../gpu/device.ts';
import type { GalleryItem } from '../node/viewer/site.ts';
import type { Scene } from '../scene/schema.ts';
import { page, showError } from './page.ts';
import type { Settings } from './panel.ts';
import { play } from './player.ts';

const NO_WEBGPU = `This browser offers no WebGPU here, which the viewer needs.
Use a current Chrome, Edge, Safari or Firefox with graphics acceleration on, and open the page over HTTPS or from localhost.
"silt run" needs neither a browser nor a GPU.`;

async function fetchJson<T>(url: string): Promise<T> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function openCanvas(): Promise<{ device: GPUDevice; context: GPUCanvasContext }> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error(NO_WEBGPU);
  const device = await requestBestDevice(adapter);
  device.addEventListener('uncapturederror', ({ error }) => showError(error));
  const context = page.canvas.getContext('webgpu')!;
  context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
  return { device, context };
}

function linkTo({ name, description = '' }: GalleryItem): HTMLAnchorElement {
  const link = { href: `#${encodeURIComponent(name)}`, textContent: name, title: description };
  return page.gallery.appendChild(Object.assign(document.createElement('a'), link));
}

async function start(): Promise<void> {
  const gallery = await fetchJson<GalleryItem[]>('gallery.json');
  const links = gallery.map(linkTo);
  const { device, context } = await openCanvas();
  const settings: Settings = {
    paused: false,
    speed: 1,
    drag: 'stirs',
    color: 'material',
    surface: true,
    resolution: 1,
  };
  let playing: AbortController | undefined;

  const open = (): void => {
    playing?.abort();
    const { signal } = (playing = new AbortController());
    const chosen = Math.max(
      0,
      links.findIndex(({ hash }) => hash === location.hash),
    );
    const { name, description = '', url } = gallery[chosen];
    links.forEach((link, index) => (link.ariaCurrent = String(index === chosen)));
    document.title = `${name} · Silt`;
    page.description.textContent = description;
    page.readout.textContent = '';
    page.notice.textContent = 'Loading…';
    fetchJson<Scene>(url)
      .then((scene) => play(context, device, scene, settings, signal))
      .catch((error) => signal.aborted || showError(error));
  };
  addEventListener('hashchange', open);
  open();
}

start().catch(showError);
