import { expect, test } from 'vitest';
import { testDevice } from '../support/device.ts';
import { frontCamera, openRenderer, project } from './harness.ts';

const device = await testDevice('shared');

test.each([
  { type: 'heightfield', min: [-9, -0.5, -1], max: [9, 0.3, 0], heights: [1, 1, 1, 1], columns: 2 },
  { type: 'mesh', vertices: [-19, -0.5, 0, 2, -0.5, 0, 2, 0.5, 0], thickness: 0.01 },
] as const)('a $type many metres long is drawn far from its middle', async (shape) => {
  const { draw, depthAt } = await openRenderer(device, { dim: 3, cellSize: 0.05, colliders: [{ shape }] });
  await draw();
  const onIt = project(frontCamera(), [0.5, 0, 0]);
  expect(await depthAt(onIt)).toBeCloseTo(onIt.depth, 2);
});

test('a mesh that code adds is drawn by a renderer that was made before it', async () => {
  const { sim, draw, depthAt } = await openRenderer(device, { dim: 3, cellSize: 0.05 });
  await draw();
  sim.addCollider({ shape: { type: 'mesh', vertices: [-19, -0.5, 0, 2, -0.5, 0, 2, 0.5, 0], thickness: 0.01 } });
  await draw();
  const onIt = project(frontCamera(), [0.5, 0, 0]);
  expect(await depthAt(onIt)).toBeCloseTo(onIt.depth, 2);
});
