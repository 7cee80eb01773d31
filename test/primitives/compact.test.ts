import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compactCpu, Compactor } from 'silt-mpm/primitives';
import { testDevice } from '../support/device.ts';
import { compactionMatchesTwin, smallTuning } from './cases.ts';

const devices = { portable: await testDevice('default'), subgroup: await testDevice('best') };

test('compactCpu keeps the flagged items in order, or lists them', () => {
  const flags = Uint32Array.of(0, 7, 0, 1);
  expect(compactCpu({ flags })).toEqual(Uint32Array.of(1, 3));
  const values = Float32Array.of(0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5);
  expect(compactCpu({ flags, values, stride: 8 })).toEqual(Float32Array.of(1, 1.5, 3, 3.5));
  expect(() => compactCpu({ flags, values })).toThrow('"values" has 32 bytes, but 4 flags need 4 for each');
});

test.each(Object.entries(devices))('the %s compaction equals compactCpu', async (_, device) => {
  const compactor = await Compactor.create(device);
  expect(await compactor.run({ flags: new Uint32Array() })).toEqual(new Uint32Array());
  await fc.assert(compactionMatchesTwin(device, compactor, 9000), { seed: 1, numRuns: 20 });
  await fc.assert(compactionMatchesTwin(device, await Compactor.tuned(device, smallTuning(device)), 40_000), {
    seed: 1,
    numRuns: 10,
  });
});
