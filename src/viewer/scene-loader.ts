// Shows one scene's text after another. A text that is refused leaves the last scene playing.
import { requestBestDevice } from '../gpu/device.ts';
import type { SceneSource } from '../node/viewer/source.ts';
import { checkScene } from '../simulation/check.ts';
import { openEditor, setText, showFaults } from './editor.ts';
import { sceneOf } from './files.ts';
import { messageOf, page, showError, showWarning } from './page.ts';
import type { Settings } from './panel.ts';
import { play } from './player.ts';

const NO_WEBGPU = `This browser offers no WebGPU here, which the viewer needs.
Use a current Chrome, Edge, Safari or Firefox with graphics acceleration on, and open the page over HTTPS or from localhost.
"silt run" needs neither a browser nor a GPU.`;

export class SceneLoader {
  private readonly settings: Settings = {
    paused: false,
    speed: 1,
    drag: 'stirs',
    color: 'material',
    surface: true,
    resolution: 1,
  };
  private playing: AbortController | undefined;
  private latest: SceneSource | undefined;

  private constructor(
    private readonly device: GPUDevice,
    private readonly context: GPUCanvasContext,
  ) {}

  static async open(): Promise<SceneLoader> {
    // A phone that has only compatibility mode answers this too.
    const adapter = await navigator.gpu?.requestAdapter({
      powerPreference: 'high-performance',
      featureLevel: 'compatibility',
    });
    if (!adapter) throw new Error(NO_WEBGPU);
    const device = await requestBestDevice(adapter);
    device.addEventListener('uncapturederror', ({ error }) => showError(error));
    const context = page.canvas.getContext('webgpu')!;
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat() });
    return new SceneLoader(device, context);
  }

  /** Stops what plays, for a scene that has nothing to do with it. */
  clear(): void {
    this.playing?.abort();
    this.playing = this.latest = undefined;
    page.description.textContent = page.readout.textContent = page.warnings.textContent = '';
    page.canvas.style.visibility = 'hidden';
    page.legend.hidden = true;
    page.notice.textContent = 'Loading…';
  }

  async show(source: SceneSource): Promise<void> {
    this.latest = source;
    setText(source.text);
    const warnings: string[] = [];
    try {
      if (source.fault) throw new Error(source.fault);
      const { input } = await checkScene(await sceneOf(source, (warning) => warnings.push(warning)));
      if (this.latest !== source) return;
      this.clear();
      const { signal } = (this.playing = new AbortController());
      page.description.textContent = input.description ?? '';
      showFaults();
      warnings.forEach(showWarning);
      await play(this.context, this.device, input, this.settings, signal).catch(
        (error) => signal.aborted || this.refuse(error, true),
      );
    } catch (error) {
      if (this.latest === source) this.refuse(error, !this.playing);
    }
  }

  private refuse(error: unknown, nothingPlays: boolean): void {
    showFaults(messageOf(error));
    openEditor();
    if (nothingPlays) showError(error);
  }
}
