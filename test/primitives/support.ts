import { expect } from 'vitest';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { firstMismatch } from './cases.ts';

export function upload(device: GPUDevice, array: Uint32Array | Int32Array | Float32Array, label = ''): GPUBuffer {
  const buffer = createStorage(device, label, array.byteLength);
  device.queue.writeBuffer(buffer, 0, array.buffer, array.byteOffset, array.byteLength);
  return buffer;
}

export async function download(device: GPUDevice, buffer: GPUBuffer, words = buffer.size / 4): Promise<Uint32Array> {
  return new Uint32Array(await readBuffer(device, { buffer, size: 4 * words }));
}

/** Far quicker than `toEqual` on long arrays. */
export function expectSame(actual: ArrayLike<number>, expected: ArrayLike<number>): void {
  expect(firstMismatch(actual, expected)).toBeUndefined();
}

/** The names of the device's and the queue's methods that `work` calls. */
export function deviceCalls(device: GPUDevice, work: () => void): string[] {
  const calls: string[] = [];
  const restore: (() => void)[] = [];
  for (const target of [device, device.queue] as unknown as Record<string, (...args: unknown[]) => unknown>[]) {
    for (const name in target) {
      if (!/^(create|write|submit)/.test(name)) continue;
      const original = target[name];
      const value = (...args: unknown[]) => (calls.push(name), original.apply(target, args));
      Object.defineProperty(target, name, { value, configurable: true });
      restore.push(() => delete target[name]);
    }
  }
  try {
    work();
  } finally {
    restore.forEach((undo) => undo());
  }
  return calls;
}

/** A pass for calls that must fail before they record anything. */
export const untouchablePass = new Proxy({} as GPUComputePassEncoder, {
  get(_, name) {
    throw new Error(`The pass's ${String(name)} was used.`);
  },
});

export function refusal(message: RegExp, code = 'invalid-argument'): Error {
  return expect.objectContaining({ name: 'SiltError', code, message: expect.stringMatching(message) });
}
