import GUI from 'lil-gui';
import { fromYUp, toYUp } from '../math/up.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Simulation } from '../simulation/gpu.ts';

/** What the panel sets and the frame loop reads. */
export interface Settings {
  /** `material`, or the name of a field. */
  color: string;
  surface: boolean;
  paused: boolean;
  /** Simulated seconds to a real one, at most. */
  speed: number;
  drag: 'stirs' | 'moves the camera';
  /** Of the screen's own. */
  resolution: number;
}

export interface Actions {
  reset(): void;
  /** Runs a change to the simulation, and shows why if it is refused. */
  attempt(change: () => void): void;
}

interface Slider {
  field: string;
  label: string;
  range(start: number): [least: number, most: number];
}

const MOST_MATERIALS = 3;
const SLIDERS: Record<string, Slider> = {
  fluid: { field: 'viscosity', label: 'viscosity, Pa·s', range: (start) => [0, Math.max(50, 2 * start)] },
  elastic: { field: 'youngModulus', label: 'stiffness, Pa', range: (start) => [start / 4, 4 * start] },
  plastic: { field: 'yieldStress', label: 'yield, Pa', range: (start) => [start / 10, 4 * start] },
  snow: { field: 'hardening', label: 'hardening', range: (start) => [0, Math.max(20, start)] },
  sand: { field: 'frictionAngle', label: 'friction, °', range: () => [5, 50] },
};

function addPhysics(gui: GUI, scene: ResolvedScene, simulation: Simulation, { attempt }: Actions): void {
  const [x, y, z] = toYUp(scene.up, scene.gravity);
  const gravity = { strength: 1, tilt: 0 };
  const setGravity = (): void => {
    const [cos, sin] = [Math.cos, Math.sin].map((ratio) => ratio((gravity.tilt * Math.PI) / 180));
    const turned = fromYUp(scene.up, [cos * x - sin * y, sin * x + cos * y, z]).slice(0, scene.dim);
    attempt(() => simulation.setGravity(turned.map((part) => part * gravity.strength)));
  };
  if (x || y || z) {
    gui.add(gravity, 'strength', 0, 2, 0.05).name('gravity, ×').onChange(setGravity);
    gui.add(gravity, 'tilt', -90, 90, 1).name('tilt, °').onChange(setGravity);
  }
  for (const { name, type, settings } of scene.materials.slice(0, MOST_MATERIALS)) {
    if (!(type in SLIDERS)) continue;
    const { field, label, range } = SLIDERS[type];
    const start = Number(settings[field]);
    const slider = gui.add({ start }, 'start', ...range(start)).name(`${name} ${label}`);
    slider.onChange((value: number) => attempt(() => simulation.setMaterial(name, { [field]: value })));
  }
}

interface Controlled {
  scene: ResolvedScene;
  simulation: Simulation;
  settings: Settings;
  /** The choices for `settings.color`. */
  colors: string[];
}

/** The controls of one scene. `reset` also puts the physics sliders back. */
export function createPanel(
  container: HTMLElement,
  { scene, simulation, settings, colors }: Controlled,
  actions: Actions,
): { reset(): void; destroy(): void } {
  const gui = new GUI({ container, title: 'Controls' });
  const panel = {
    reset(): void {
      physics.reset();
      actions.reset();
    },
    destroy: () => gui.destroy(),
  };
  gui.add(settings, 'speed', 0.05, 1, 0.05);
  gui.add(settings, 'drag', ['stirs', 'moves the camera']);
  const physics = gui.addFolder('Physics');
  addPhysics(physics, scene, simulation, actions);
  const picture = gui.addFolder('Picture');
  const surface = picture.add(settings, 'surface').name('liquid surface');
  if (!colors.includes(settings.color)) settings.color = 'material';
  picture.add(settings, 'color', colors).onChange(() => surface.setValue(settings.color === 'material'));
  picture.add(settings, 'resolution', 0.25, 1, 0.05);
  return panel;
}
