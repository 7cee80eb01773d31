import { testDevice } from '../support/device.ts';
import { testCases, testIncompressibleCases } from './harness.ts';

const device = await testDevice('shared');

// As in cases.test.ts, but these take long even on the coarsest grid that they allow.
testCases(device, [
  ['wall-pressure', 'GPU', 2, 2],
  ['sieve', 'twin', 2, 2],
  ['rubber', 'GPU', 2, 1],
  ['rising-disc', 'twin', 2, 1],
  ['film', 'twin', 2, 1],
  ['rolling', 'twin', 2, 1.25],
  ['buoyancy', 'twin', 2, 2],
  ['sand-column', 'twin', 2, 4],
  ['floating-box', 'twin', 2, 2],
  ['sloshing', 'twin', 2, 10 / 3],
  ['shaken-sand', 'twin', 2, 3],
  ['drum', 'twin', 2, 2.5],
  ['rising-jelly', 'twin', 2, 1.25],
  ['cantilever', 'twin', 2, 2],
  ['sliding-block', 'twin', 2, 1],
  ['pulled-bar', 'twin', 2, 1],
  ['vortex', 'twin', 2, 1.5],
]);

testIncompressibleCases([
  ['bingham', 2, 1],
  ['drop', 2, 1.25],
  ['flooded-box', 2, 1],
  ['film', 2, 1],
  ['thin-wall', 2, 1],
]);
