// Checks what callers pass, before anything changes.
import * as z from 'zod/mini';
import { show, SiltError } from '../../errors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { validate } from '../../scene/validate.ts';
import type { BaseSimulation } from '../../simulation/base.ts';
import type { Simulator } from '../../simulation/simulator.ts';
import { dimOf, type RapierModule, type RapierWorld } from './api.ts';

const callback = z.optional(
  z.custom((value) => typeof value === 'function', { error: ({ input }) => `must be a function, not ${show(input)}` }),
);
const anything = z.optional(z.unknown());
const optionsSchema = z.strictObject({ rapier: anything, world: anything, filter: callback, stepWorld: callback });

function check(schema: z.ZodMiniType, value: unknown, name: string): void {
  try {
    validate(schema, value, [name]);
  } catch (error) {
    throw error instanceof SiltError ? new SiltError('invalid-argument', error.message) : error;
  }
}

function expect(holds: boolean, value: unknown, name: string, wanted: string): void {
  if (!holds) throw new SiltError('invalid-argument', `${name}: must be ${wanted}, not ${show(value)}`);
}

export function sceneOf(simulator: Simulator): ResolvedScene {
  const scene = (simulator as BaseSimulation | undefined)?.live?.scene;
  expect(scene !== undefined, simulator, 'simulation', 'a Simulation or a CpuSimulation, once its create() is awaited');
  return scene!;
}

export function checkOptions(options: { rapier: unknown; world: RapierWorld }, { dim }: ResolvedScene): void {
  check(optionsSchema, options, 'options');
  const World = (options.rapier as RapierModule | undefined)?.World;
  if (typeof World !== 'function' || !(options.world instanceof World)) {
    throw new SiltError('invalid-argument', 'Give { rapier, world }: a Rapier package, and a World of that package.');
  }
  if (dimOf(options.world) !== dim) {
    throw new SiltError('invalid-argument', `The scene is ${dim}D, but the Rapier world is ${5 - dim}D.`);
  }
}

export function checkWorldAndFilter(world: RapierWorld, filter: unknown): void {
  expect(typeof world?.forEachCollider === 'function', world, 'world', 'a Rapier World');
  check(callback, filter, 'filter');
}

export function checkPass(pass: GPUComputePassEncoder): void {
  expect(typeof pass?.dispatchWorkgroups === 'function', pass, 'pass', 'a GPUComputePassEncoder');
}

export function checkBytes(checkpoint: Uint8Array): void {
  expect(ArrayBuffer.isView(checkpoint), checkpoint, 'checkpoint', 'the Uint8Array that checkpoint() gave');
}
