// The colour of each particle, which on the GPU is the work of sprites.wgsl.
import { rampColor, type Palette } from '../../appearance/colors.ts';
import { mix, saturate } from '../../math/scalars.ts';
import type { Dim } from '../../math/vectors.ts';
import type { ParticleFields, Particles } from '../../simulation/simulator.ts';

const FOAM = 250;

/** From 0 to 1, and the same for a particle in every frame. */
function grainOf(id: number): number {
  const mixed = Math.imul(id ^ (id >>> 15), 0x2c1b3c6d);
  return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 8) / 2 ** 24;
}

export type DrawnParticles = Particles & Partial<Pick<ParticleFields, 'attributes'>>;

/** An sRGB colour for each particle. A liquid first brightens with speed, and then turns to foam. */
export function tintParticles(particles: DrawnParticles, dim: Dim, palette: Palette, topSpeed: number): Float32Array {
  const { count, ids, materials, velocities } = particles;
  const own = particles.attributes?.color;
  const tints = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    const { finish, color } = palette[materials[i]];
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) squared += velocities[dim * i + axis] ** 2;
    const speed = finish === 'liquid' ? Math.sqrt(squared) / topSpeed : 0;
    const grain = finish === 'grainy' ? 0.8 + 0.32 * grainOf(ids[i]) : 1;
    for (let channel = 0; channel < 3; channel++) {
      const level = own ? 255 * saturate(own[3 * i + channel]) : color[channel];
      const lit = mix(level, Math.min(255, 1.75 * level + 12), saturate(speed / 0.6));
      tints[3 * i + channel] = grain * mix(lit, FOAM, saturate((speed - 0.45) / 0.65));
    }
  }
  return tints;
}

export function tintByValue(values: Float32Array, [low, high]: readonly number[]): Float32Array {
  const tints = new Float32Array(3 * values.length);
  values.forEach((value, at) => tints.set(rampColor((value - low) / (high - low)), 3 * at));
  return tints;
}

/** From 0 to 1. Foam is shaded less than clear liquid, or it would look grey. */
export const whiteness = (red: number, green: number, blue: number): number => Math.min(red, green, blue) / FOAM;
