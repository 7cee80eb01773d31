import type { BufferLike } from './buffers.ts';
import type { Kernel } from './kernel.ts';
import type { Stage } from './timestamps.ts';

const MAX_WORKGROUPS = 65_535;

/** A kernel bound to its buffers in group 0. Its workgroups loop, so any number of them gets the work done. */
export function bindStage(kernel: Kernel, buffers: Record<string, BufferLike>, workgroups: number): Stage {
  const group = kernel.bind(buffers);
  const count = Math.min(Math.max(Math.ceil(workgroups), 1), MAX_WORKGROUPS);
  return {
    label: kernel.label,
    record(pass) {
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(count);
    },
  };
}

/** Waits for every value of a record. */
export async function allOf<Key extends string, T>(promises: Record<Key, Promise<T>>): Promise<Record<Key, T>> {
  const entries = Object.entries<Promise<T>>(promises).map(async ([key, promise]) => [key, await promise]);
  return Object.fromEntries(await Promise.all(entries)) as Record<Key, T>;
}
