// What stands in for the boundary layers and eddies of a liquid, which are far smaller than a cell.
import { flowSpeed } from '../materials/elasticity.ts';
import type { Material } from '../materials/index.ts';
import type { MaterialContext } from '../materials/model.ts';
import { highest, lowest, upOf } from './energy.ts';
import { usedMaterials, type ResolvedScene } from './resolved.ts';

/** Below this Reynolds number of a cell, the layer of liquid that sticks to a solid is about a cell thick anyway. */
const LEAST_REYNOLDS = 100;
/**
 * The mixing length over the liquid's depth, fitted to the pressure of a dam break on a wall. With none, the layer that
 * the floor has slowed lifts off too soon, and the more so on a finer grid.
 */
const MIXING_SHARE = 0.005;

export function isThin({ type, diffusivity }: Material, context: MaterialContext): boolean {
  return type === 'fluid' && flowSpeed(context) * context.cellSize > LEAST_REYNOLDS * diffusivity;
}

/** A thick liquid would stick to walls that its scene has left free of friction. */
export function defaultWallFunction(scene: ResolvedScene): boolean {
  const liquids = usedMaterials(scene).filter(({ deforms }) => !deforms);
  return scene.highAccuracy && liquids.length > 0 && liquids.every((liquid) => isThin(liquid, scene.context));
}

export function mixingLength({ bodies, materials, gravity }: ResolvedScene): number {
  const up = upOf(gravity);
  const depths = bodies
    .filter(({ material }) => materials[material].type === 'fluid')
    .map(({ shape: { bounds } }) => highest(bounds, up) - lowest(bounds, up));
  return MIXING_SHARE * depths.reduce((deepest, depth) => Math.max(deepest, depth), 0);
}
