// The code that resolves what few scenes have, which a page fetches only for those.
import { lateSources } from '../gpu/wesl/link.ts';
import { isDeformable } from '../shapes/deforming/input.ts';
import { isScan, loadScans } from '../shapes/on-demand.ts';
import type * as Deforming from './deformation.ts';
import type * as Nozzles from './nozzle.ts';
import { makesParticles } from './resolved.ts';
import type { Scene } from './schema.ts';
import type * as Studies from './studies.ts';
import { sceneError } from './validate.ts';

export const parts: { studies?: typeof Studies; deforming?: typeof Deforming; nozzles?: typeof Nozzles } = {};

/** Node has nothing to download, so there no call need wait for its code. */
export const IN_NODE = typeof process === 'object' && Boolean(process.versions?.node);

export async function loadDeforming(): Promise<void> {
  parts.deforming ??= await import('./deformation.ts');
  Object.assign(lateSources, parts.deforming.deformingShaders);
}

/** With no scene, all of them. */
export async function loadParts(scene?: Scene): Promise<void> {
  const { periodic, inlets, outlets, absorbers, reactions, events, bodies, colliders } = scene ?? {};
  const all = IN_NODE || !scene;
  if (all || periodic || inlets || outlets || absorbers || reactions) parts.studies ??= await import('./studies.ts');
  if (all || events || colliders?.some(({ shape }) => isDeformable(shape))) await loadDeforming();
  // `setEmitters` and `addParticles` act at the call, so a scene with room for more must be ready for any shape.
  const grows = all || makesParticles(scene);
  if (grows) parts.nozzles ??= await import('./nozzle.ts');
  if (grows || bodies?.some(({ shape }) => isScan(shape))) await loadScans();
}

export function deforming(path: string): typeof Deforming {
  if (parts.deforming) return parts.deforming;
  throw sceneError(path, 'needs code that this page has not fetched; first await prepareCollider');
}
