import { afterAll, afterEach, expect } from 'vitest';
import { openAdapter, openDevice } from '../../src/node/device.ts';

/**
 * A device for one test file; call it at the top level. Any WebGPU error fails the test that caused it.
 * `default` has WebGPU's default limits and no features, `best` has all that the adapter offers.
 */
export async function testDevice(kind: 'default' | 'best' = 'default') {
  const device = kind === 'best' ? await openDevice() : await (await openAdapter()).requestDevice();
  device.pushErrorScope('validation');
  afterEach(async () => {
    const error = await device.popErrorScope();
    device.pushErrorScope('validation');
    expect(error?.message).toBeUndefined();
  });
  afterAll(() => device.destroy());
  return device;
}
