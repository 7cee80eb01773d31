import type { MaterialInput } from '../materials/index.ts';
import type { Dim } from '../math/vectors.ts';
import type { Scene } from '../scene/schema.ts';
import { crowd, damBreak, MID_SPLASH, spray, twoSplashes, withBalls } from './scenes.ts';

export interface EngineCase {
  name: string;
  scene: () => Scene;
  /** Simulated seconds before the clock starts. If they take long enough, they also heat the card. */
  lead: number;
  /** On a device with WebGPU's default limits and no features. */
  plain?: boolean;
  /** Driven by `submit`, as in a game loop, and not by `step`. */
  loop?: boolean;
}

const WATER: MaterialInput = { type: 'fluid' };

function splash(dim: Dim, particles: number, material: MaterialInput = WATER): EngineCase {
  return { name: `${dim}D ${material.type}`, scene: () => damBreak(dim, particles, material), lead: MID_SPLASH };
}

function variant(label: string, change: (scene: Scene) => Scene, base = splash(3, 1e6)): EngineCase {
  return { ...base, name: `${base.name}, ${label}`, scene: () => change(base.scene()) };
}

export const CASES = {
  engine: [
    splash(3, 1e6),
    splash(3, 64_000),
    splash(3, 8e6),
    ...(['elastic', 'sand', 'snow'] as const).map((type) => splash(3, 1e6, { type })),
    splash(2, 1e6),
    variant('no high accuracy', (scene) => ({ ...scene, highAccuracy: false })),
    { ...variant('real time', (scene) => ({ ...scene, realTime: true })), loop: true },
    { ...variant('default limits', (scene) => scene), plain: true },
    variant('256 colliders', withBalls),
  ],
  scale: [
    ...[8_000, 216_000, 2_744_000].map((particles) => splash(3, particles)),
    { name: 'two splashes side by side', scene: () => twoSplashes(80), lead: 0.3 },
    { name: 'two splashes 1,500 cells apart', scene: () => twoSplashes(1500), lead: 0.3 },
    { name: 'spray, a drop to a cell', scene: () => spray(1), lead: 0.2 },
    { name: 'spray, a drop to 8 cells', scene: () => spray(2), lead: 0.2 },
    { name: 'crowd, 1,000 to a cell', scene: crowd, lead: 0.2 },
  ],
  largest: [splash(3, 64e6)],
} satisfies Record<string, EngineCase[]>;

/** What a software driver runs in their place, since they would take it hours. */
export const SOFTWARE_CASE = splash(3, 4096);
