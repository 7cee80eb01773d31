// Checks what callers pass, before anything changes.
import { checkArgument, checkOptions } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { BaseSimulation } from '../../simulation/base.ts';
import type { Simulator } from '../../simulation/simulator.ts';
import { dimOf, type RapierModule, type RapierWorld } from './api.ts';

export function sceneOf(simulator: Simulator): ResolvedScene {
  const scene = (simulator as BaseSimulation | undefined)?.live?.scene;
  checkArgument(
    scene !== undefined,
    'simulation',
    'a Simulation or a CpuSimulation, once its create() is awaited',
    simulator,
  );
  return scene!;
}

/** A forecast over more steps than this is of little use. */
const MOST_DELAY = 16;

export function checkCouplingOptions(
  options: { rapier?: unknown; world?: RapierWorld; delay?: number },
  { dim }: ResolvedScene,
): void {
  const types = { rapier: 'any', world: 'any', filter: 'function', stepWorld: 'function', delay: 'any' };
  checkOptions<object>('options', options, types);
  const { delay = 0, ...rest } = options;
  const fits = Number.isInteger(delay) && delay >= 0 && delay <= MOST_DELAY;
  checkArgument(fits, 'options.delay', `a whole number of frames from 0 to ${MOST_DELAY}`, delay);
  if ('delay' in options && Object.values(rest).every((value) => value === undefined)) return;
  const World = (options.rapier as RapierModule | undefined)?.World;
  if (typeof World !== 'function' || !(options.world instanceof World)) {
    throw new SiltError('invalid-argument', 'Give { rapier, world }: a Rapier package, and a World of that package.');
  }
  if (dimOf(options.world) !== dim) {
    throw new SiltError('invalid-argument', `The scene is ${dim}D, but the Rapier world is ${5 - dim}D.`);
  }
}

export function checkWorldAndFilter(world: RapierWorld, filter: unknown): void {
  checkArgument(typeof world?.forEachCollider === 'function', 'world', 'a Rapier World', world);
  checkArgument(filter === undefined || typeof filter === 'function', 'filter', 'a function', filter);
}

export function checkBytes(checkpoint: Uint8Array): void {
  checkArgument(ArrayBuffer.isView(checkpoint), 'checkpoint', 'the Uint8Array that checkpoint() gave', checkpoint);
}
