// Changes a particle's material. It keeps its volume, so its mass changes with the density, and that is counted.
// It starts unstressed. If it gets heavier it keeps its momentum, and otherwise its velocity, so it gains no energy.
import { isFirm } from '../scene/resolved.ts';
import { FRAGMENT, ROW } from './particles.ts';
import type { Twin } from './twin.ts';
import { DENSITY_UNITS } from './world.ts';

export function convert({ scene, particles, materials, counters }: Twin, index: number, material: number): void {
  const [before, after] = [particles.materialOf(index, materials), materials[material]].map(({ density }) => density);
  particles.changeMaterial(index, material, Math.min(before / after, 1));
  // The incompressible solver keeps the pressure there, which is no matter of the material.
  particles.unstress(index, scene.solver === 'incompressible');
  // What melts joins all other material.
  if (!isFirm(materials[material])) particles.rows[ROW * index + FRAGMENT] = 0;
  const units = (density: number): number => Math.floor(DENSITY_UNITS * Math.fround(density));
  counters.converted = (counters.converted ?? 0) + 1;
  counters.densityChange = (counters.densityChange ?? 0) + units(after) - units(before);
}
