import type { RapierCoupling } from '../integrations/rapier/coupling.ts';
import { needsRapier } from '../integrations/rapier/touch.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { ColliderState, Simulator } from '../simulation/simulator.ts';

/** Advances a run: the simulation alone, or with Rapier where free bodies can touch other colliders. */
export interface Stepper extends Pick<Simulator, 'step' | 'colliders'> {
  /** Rapier's state, in base64. */
  save?(): string;
  destroy?(): void;
}

function meanOf<Load extends number | number[]>(loads: Load[]): Load {
  const mean = (axis: number): number => loads.reduce((sum, load) => sum + [load].flat()[axis], 0) / loads.length;
  const [first] = loads;
  return (typeof first === 'number' ? mean(0) : first.map((_, axis) => mean(axis))) as Load;
}

/** Takes the short steps itself, so that a load is the mean over the frame, and not over its last step. */
function withRapier(simulator: Simulator, coupling: RapierCoupling): Stepper {
  let steps: ColliderState[][] = [];
  return {
    async step(dt) {
      const count = coupling.stepsIn(dt);
      steps = [];
      while (steps.length < count) {
        await coupling.step(dt / count);
        steps.push(await simulator.colliders());
      }
    },
    colliders: async () =>
      steps.at(-1)?.map((state, at) => {
        // An event may have added or removed a collider between two steps.
        const isIt = (other?: ColliderState): boolean => other?.name === state.name;
        const all = steps.flatMap((states) => (isIt(states[at]) ? states[at] : states.filter(isIt)));
        return {
          ...state,
          force: meanOf(all.map(({ force }) => force)),
          torque: meanOf(all.map(({ torque }) => torque)),
        };
      }) ?? simulator.colliders(),
    save: () => Buffer.from(coupling.checkpoint()).toString('base64'),
    destroy: () => coupling.destroy(),
  };
}

/** Call it once the simulation has been restored. */
export async function createStepper(scene: ResolvedScene, simulator: Simulator, saved?: string): Promise<Stepper> {
  if (!needsRapier(scene)) return { step: (dt) => simulator.step(dt), colliders: () => simulator.colliders() };
  const { RapierCoupling } = await import('../integrations/rapier/coupling.ts');
  const coupling = await RapierCoupling.create(simulator);
  if (saved) coupling.restore(Buffer.from(saved, 'base64'));
  return withRapier(simulator, coupling);
}
