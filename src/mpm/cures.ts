// Which scenes and materials get the cures that cost time. A scene compiles only those that it has.
import type { Material } from '../materials/index.ts';
import { isFirm, usedMaterials, type ResolvedScene } from '../scene/resolved.ts';
import { isThin } from '../scene/turbulence.ts';

/** Fluids and sand shear without end, so they lose the most to the transfers. */
export function flips(scene: ResolvedScene, { deforms, type }: Material): boolean {
  return scene.highAccuracy && (!deforms || type === 'sand');
}

export function hasFlip(scene: ResolvedScene): boolean {
  return usedMaterials(scene).some((material) => flips(scene, material));
}

export function hasAveraging(scene: ResolvedScene): boolean {
  return hasFlip(scene) || usedMaterials(scene).some(({ locks }) => locks);
}

export function hasSlip(scene: ResolvedScene): boolean {
  const used = usedMaterials(scene);
  return scene.highAccuracy && used.some(isFirm) && used.some(({ type }) => type === 'fluid');
}

export function fieldCount(scene: ResolvedScene): number {
  return hasSlip(scene) ? 2 : 1;
}

/** The velocity field that a material moves with: 1 for a liquid that slips, and 0 for all else. */
export function fieldOf(scene: ResolvedScene, material: Material): number {
  return Number(isThin(material, scene.context) && hasSlip(scene));
}
