// The kernels of each solver that a run may use. Under `auto` it can turn to the explicit one between two recorded frames,
// where nothing may wait, and the explicit one can come to need several velocity fields. So those kernels are described
// from the start, and compiled when they are first used.
import { Kernel } from '../../gpu/kernel.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { rowsFor } from './capacity.ts';
import { FrameRing } from './frame-ring.ts';
import { compileKernels, type Kernels } from './kernels.ts';
import { shardsFor, type Shards } from './shards.ts';
import type { Choice } from './solver.ts';
import type { Storage } from './storage.ts';

interface Setup {
  scene: ResolvedScene;
  shards: Shards;
  kernels: Kernels;
  /** It outlives a change of solver, since frames that wait for a submit still use it. */
  ring?: FrameRing;
}

export class Solvers {
  present: Setup;

  private constructor(private readonly setups: Setup[]) {
    this.present = setups[0];
  }

  /** One scene as each solver has it. The run starts with the first. */
  static async create(device: GPUDevice, scenes: readonly ResolvedScene[], room: number): Promise<Solvers> {
    const divided = scenes.filter(({ solver, multifield }) => solver === 'explicit' && !multifield).slice(-1);
    const setups = [...new Set(scenes), ...divided.map((scene) => ({ ...scene, multifield: true }))].map(
      async (scene, at): Promise<Setup> => {
        const shards = shardsFor(device, scene, rowsFor(room));
        const kernels = await compileKernels(device, scene, shards, room, at === 0 ? Kernel.create : Kernel.later);
        return { scene, shards, kernels };
      },
    );
    return new Solvers(await Promise.all(setups));
  }

  /** False if `storage` is already for that solver. */
  turnTo(scene: ResolvedScene, storage: Storage): boolean {
    if (this.setupFor(scene) === this.present) return false;
    this.present = this.setupFor(scene);
    storage.changeSolver(this.present.scene, this.present.shards);
    return true;
  }

  setupFor({ solver, multifield }: ResolvedScene): Setup {
    return this.setups.find(({ scene }) => scene.solver === solver && scene.multifield === multifield)!;
  }

  ring(storage: Storage): FrameRing {
    return (this.present.ring ??= new FrameRing(storage, this.present.kernels));
  }

  /** For another kernel that works on the scene's buffers. What it gives returns the present solver's. */
  async compile(...choice: Choice): Promise<() => Kernel> {
    const compiled = await Promise.all(
      this.setups.map((setup) => setup.kernels[setup === this.present ? 'compile' : 'later'](...choice)),
    );
    return () => compiled[this.setups.indexOf(this.present)];
  }

  destroy(): void {
    for (const { ring } of this.setups) ring?.destroy();
  }
}
