import { appearanceOf, type Appearance } from '../appearance/appearance.ts';
import { submitPass } from '../gpu/submit.ts';
import { RapierCoupling } from '../integrations/rapier/coupling.ts';
import { needsRapier } from '../integrations/rapier/touch.ts';
import { Renderer, type Camera } from '../render/index.ts';
import { MAX_FORCES } from '../scene/forces.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import { Simulation } from '../simulation/gpu.ts';
import { observerFor } from '../simulation/observer.ts';
import { Coloring } from './coloring.ts';
import { listenToKeys } from './keys.ts';
import { Orbit } from './orbit.ts';
import { page, showError, showWarning } from './page.ts';
import { createPanel, type Settings } from './panel.ts';
import { Pointer } from './pointer.ts';
import { describe, type Pace } from './readout.ts';
import { stirringForces } from './stir.ts';

/** A slow GPU gives slow motion. Longer steps would only make its frames slower still. */
const LONGEST_STEP = 1 / 50;
const READOUT_SECONDS = 0.25;
const MOST_PIXEL_RATIO = 2;

const nextFrame = (): Promise<number> => new Promise((done) => requestAnimationFrame((ms) => done(ms / 1000)));

/** Runs one scene on the page. */
class Player {
  private readonly scene: ResolvedScene;
  private readonly appearance: Appearance;
  private readonly orbit: Orbit;
  private readonly pointer: Pointer;
  private readonly coloring: Coloring;
  private pace: Pace = { frames: 0, realSeconds: 0, simulatedSeconds: 0 };
  private stepsDue = 0;
  private resetDue = false;
  private stirring = false;
  /** All that the last picture depended on besides the particles; empty once they have changed. */
  private drawn = '';
  /** The field that was last read for colours; empty once the particles have changed. */
  private colored = '';

  constructor(
    private readonly context: GPUCanvasContext,
    private readonly simulation: Simulation,
    /** For a scene in which free bodies meet other colliders. */
    private readonly coupling: RapierCoupling | undefined,
    private readonly renderer: Renderer,
    private readonly settings: Settings,
    private readonly signal: AbortSignal,
  ) {
    this.scene = simulation.inspect().scene;
    this.appearance = appearanceOf(this.scene);
    this.orbit = new Orbit(this.appearance.bounds, this.scene.dim, this.scene.up);
    this.pointer = new Pointer(page.canvas, this.orbit, () => settings.drag === 'stirs', signal);
    this.coloring = new Coloring(simulation);
    this.addControls();
  }

  async run(): Promise<void> {
    const { queue } = this.simulation.inspect().device;
    let last = await nextFrame();
    let finished = Promise.resolve();
    let reporting = false;
    let coloring = false;
    for (let now = await nextFrame(); !this.signal.aborted; [last, now] = [now, await nextFrame()]) {
      if (this.resetDue) await this.reset();
      this.frame(now - last);
      await this.coupling?.finish();
      if (this.pace.realSeconds > READOUT_SECONDS && !reporting) {
        reporting = true;
        void this.report().then(() => (reporting = false));
      }
      if (this.colored !== this.settings.color && !coloring) {
        coloring = true;
        void this.color().then(() => (coloring = false));
      }
      // One frame is encoded while another runs, and no more pile up behind a slow GPU.
      const previous = finished;
      finished = queue.onSubmittedWorkDone();
      await previous;
    }
  }

  private addControls(): void {
    const { scene, simulation, settings, signal } = this;
    const step = (): void => {
      settings.paused = true;
      this.stepsDue++;
    };
    const attempt = (change: () => void): void => {
      try {
        change();
        page.notice.textContent = this.drawn = '';
      } catch (error) {
        showError(error);
      }
    };
    const reset = (): void => void (this.resetDue = true);
    const panel = createPanel(
      page.panel,
      { scene, simulation, settings, colors: this.coloring.names },
      { reset, attempt },
    );
    const pause = (): void => void (settings.paused = !settings.paused);
    listenToKeys({ ' ': pause, s: step, r: panel.reset }, signal);
    page.pause.addEventListener('click', pause, { signal });
    page.step.addEventListener('click', step, { signal });
    page.reset.addEventListener('click', panel.reset, { signal });
    signal.addEventListener('abort', panel.destroy);
  }

  /** Between frames, since a coupling cannot be reset in the middle of one. */
  private async reset(): Promise<void> {
    this.resetDue = false;
    this.orbit.reset();
    this.coloring.reset();
    await (this.coupling ?? this.simulation).reset();
    page.notice.textContent = this.drawn = this.colored = '';
  }

  private frame(elapsed: number): void {
    const { device } = this.simulation.inspect();
    const { paused, speed, surface } = this.settings;
    const { style } = this.coloring;
    page.pause.ariaPressed = String(paused);
    const stepped = this.stepsDue > 0;
    const dt = speed * (stepped ? LONGEST_STEP : paused ? 0 : Math.min(elapsed, LONGEST_STEP));
    this.stepsDue -= Number(stepped);
    const size = this.fitCanvas();
    const camera = this.orbit.camera(size[0] / size[1]);
    this.stir(camera, dt);
    this.pace.realSeconds += elapsed;
    this.pace.simulatedSeconds += this.simulation.recordedPart(dt);

    const picture = JSON.stringify([size, camera, surface]);
    if (dt === 0 && picture === this.drawn) return;
    this.drawn = picture;
    this.pace.frames++;
    if (dt > 0 && this.settings.color !== 'material') this.colored = '';
    if (dt > 0) submitPass(device, (pass) => (this.coupling ?? this.simulation).record(pass, dt));
    const encoder = device.createCommandEncoder();
    this.renderer.draw(encoder, { target: this.context.getCurrentTexture(), camera, surface, ...style });
    device.queue.submit([encoder.finish()]);
  }

  private fitCanvas(): [width: number, height: number] {
    const { canvas } = page;
    const scale = this.settings.resolution * Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(scale * side) || 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    return [width, height];
  }

  private stir(camera: Camera, seconds: number): void {
    const { scene } = this;
    const { bounds, topSpeed } = this.appearance;
    const stroke = this.pointer.takeStroke();
    if (seconds === 0 || !(stroke || this.stirring)) return;
    this.stirring = stroke !== undefined;
    const own = scene.input.forces ?? [];
    // Slow enough that what it throws stays under the scene's speed limit.
    const room = { bounds, dim: scene.dim, topSpeed: 0.7 * topSpeed, freeForces: MAX_FORCES - own.length };
    this.simulation.setForces([...own, ...(stroke ? stirringForces({ ...stroke, seconds, camera }, room) : [])]);
  }

  private async color(): Promise<void> {
    const { signal } = this;
    await this.coloring
      .update((this.colored = this.settings.color), signal)
      .catch((error) => signal.aborted || showError(error));
    this.drawn = '';
  }

  private async report(): Promise<void> {
    const { pace, signal } = this;
    this.pace = { frames: 0, realSeconds: 0, simulatedSeconds: 0 };
    await this.simulation
      .stats()
      .then((stats) => signal.aborted || (page.readout.textContent = describe(stats, this.simulation.cost(), pace)))
      .catch((error) => signal.aborted || showError(error));
  }
}

/** Shows a scene until `signal` aborts, and then frees it. */
export async function play(
  context: GPUCanvasContext,
  device: GPUDevice,
  scene: Scene,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  const simulation = await Simulation.observed(
    device,
    scene,
    observerFor((warning) => signal.aborted || showWarning(warning)),
  );
  let renderer: Renderer | undefined;
  let coupling: RapierCoupling | undefined;
  try {
    if (needsRapier(simulation.inspect().scene)) coupling = await RapierCoupling.create(simulation);
    renderer = await Renderer.create(simulation, { format: navigator.gpu.getPreferredCanvasFormat() });
    if (signal.aborted) return;
    page.notice.textContent = page.canvas.style.visibility = '';
    await new Player(context, simulation, coupling, renderer, settings, signal).run();
  } finally {
    coupling?.destroy();
    renderer?.destroy();
    simulation.destroy();
  }
}
