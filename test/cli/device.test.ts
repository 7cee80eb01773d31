import { expect, test } from 'vitest';
import { adapterNames, openAdapter, openDevice } from '../../src/node/device.ts';

test("openDevice has the adapter's best limits and the features that Silt uses", async () => {
  const adapter = await openAdapter();
  const device = await openDevice();
  expect(device.limits.maxBufferSize).toBe(adapter.limits.maxBufferSize);
  expect(device.limits.maxComputeWorkgroupStorageSize).toBe(adapter.limits.maxComputeWorkgroupStorageSize);
  for (const feature of ['subgroups', 'timestamp-query']) {
    expect(device.features.has(feature)).toBe(adapter.features.has(feature));
  }
  device.destroy();
});

test('an unknown adapter name is refused with the list of adapters, and a listed name is accepted', async () => {
  const error = await openDevice({ adapter: 'no such card' }).catch((error) => error);
  expect(error).toMatchObject({ code: 'invalid-argument', message: expect.stringContaining('"no such card"') });
  const [listed] = await adapterNames();
  expect(error.message).toContain(listed);
  const device = await openDevice({ adapter: listed });
  expect(device.limits.maxBindGroups).toBeGreaterThanOrEqual(4);
  device.destroy();
});
