import { testDevice } from '../support/device.ts';
import { testCases, testIncompressibleCases } from './harness.ts';

const device = await testDevice('shared');

// `npm run validate` runs every case at full size, in both dimensions. These are as coarse as the tolerances allow.
testCases(device, [
  ['free-fall', 'GPU', 2, 2],
  ['free-fall', 'twin', 3, 4],
  ['collision', 'GPU', 2, 2],
  ['collision', 'twin', 3, 4],
  ['tank', 'twin', 2, 4],
  ['dam-front', 'GPU', 2, 2],
  ['standing-wave', 'twin', 2, 4],
  ['pump', 'GPU', 2, 1],
  ['bounce', 'twin', 2, 2],
  ['slope', 'twin', 2, 2],
  ['bars', 'GPU', 2, 1],
  ['passing', 'twin', 3, 2],
  ['blade', 'twin', 2, 1],
  ['soil-column', 'twin', 2, 1],
  ['mud-heap', 'twin', 2, 2],
  ['placement', 'twin', 2, 2],
]);

testIncompressibleCases([
  ['tank', 2, 4],
  ['dam-front', 2, 1],
  ['sloshing', 2, 10 / 3],
  ['pump', 2, 1],
  ['poiseuille', 2, 1],
  ['absorber', 2, 2],
]);
