import { afterAll, afterEach, expect } from 'vitest';
import { openAdapter, openDevice } from '../../src/node/device.ts';

const openDefault = async () => (await openAdapter()).requestDevice();
let shared: Promise<GPUDevice> | undefined;

/**
 * A device for one test file; call it at the top level. Any WebGPU error fails the test that caused it.
 * `default` has WebGPU's default limits and no features, `best` has all that the adapter offers.
 * `shared` is a `default` one that the files of a worker use in turn, so it has most kernels compiled already. It is the
 * cheapest, but not for a file that changes the device or watches what it compiles.
 */
export async function testDevice(kind: 'default' | 'best' | 'shared' = 'default') {
  const device = await { default: openDefault, best: openDevice, shared: () => (shared ??= openDefault()) }[kind]();
  device.pushErrorScope('validation');
  afterEach(async () => {
    const error = await device.popErrorScope();
    device.pushErrorScope('validation');
    expect(error?.message).toBeUndefined();
  });
  afterAll(async () => void (kind === 'shared' ? await device.popErrorScope() : device.destroy()));
  return device;
}
