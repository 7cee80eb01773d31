import type { Vec3 } from '../../math/vectors.ts';
import type { Particles } from '../../simulation/simulator.ts';
import { mix, unit, type Stage } from './picture.ts';

const FOAM = 250;

/** From 0 to 1, and the same for a particle in every frame. */
function grainOf(id: number): number {
  const mixed = Math.imul(id ^ (id >>> 15), 0x2c1b3c6d);
  return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8) / 2 ** 24;
}

/** A colour for each particle. A liquid first brightens with speed, and then turns to foam. */
export function tintParticles({ looks, fastSpeed }: Stage, particles: Particles, dim: 2 | 3): Float32Array {
  const { count, ids, materials, velocities } = particles;
  const brights = looks.map(({ color }) => color.map((level) => Math.min(255, 1.75 * level + 12)) as Vec3);
  const tints = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    const { finish, color } = looks[materials[i]];
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) squared += velocities[dim * i + axis] ** 2;
    const pace = finish === 'liquid' ? Math.sqrt(squared) / fastSpeed : 0;
    const grain = finish === 'grainy' ? 0.8 + 0.32 * grainOf(ids[i]) : 1;
    for (let channel = 0; channel < 3; channel++) {
      const lit = mix(color[channel], brights[materials[i]][channel], unit(pace / 0.6));
      tints[3 * i + channel] = grain * mix(lit, FOAM, unit((pace - 0.45) / 0.65));
    }
  }
  return tints;
}

/** From 0 to 1. Foam is shaded less than clear liquid, or it would look grey. */
export function whiteness(red: number, green: number, blue: number): number {
  return Math.min(red, green, blue) / FOAM;
}
