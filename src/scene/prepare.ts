// Bakes a collider's shape in slices, and keeps the result for whoever holds the shape.
import { finishInSlices } from '../shapes/sampled/steps.ts';
import { bakeShape, resolveCollider, type BakedShape, type Collider } from './collider.ts';
import { loadDeforming } from './on-demand.ts';
import type { ColliderInput, Scene } from './schema.ts';

const prepared = new WeakMap<object, { use: string; baked: BakedShape }>();

/** All that baking depends on, beside the shape. */
const useOf = ({ container = false }: ColliderInput, { cellSize, up = 'y' }: Scene): string =>
  `${container} ${cellSize} ${up}`;

export async function prepareCollider(input: ColliderInput, scene: Scene): Promise<Collider> {
  await loadDeforming();
  const baked = await finishInSlices(bakeShape(input, scene, 'collider'));
  prepared.set(Object.freeze(input.shape), { use: useOf(input, scene), baked });
  return resolveCollider(input, '', scene, 'collider', baked);
}

export function preparedFor(input: ColliderInput, scene: Scene): BakedShape | undefined {
  const kept = prepared.get(input.shape);
  return kept?.use === useOf(input, scene) ? kept.baked : undefined;
}
