import { mat3 } from 'gl-matrix';
import { DAMAGE_WORD } from '../materials/cracking.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { DERIVED_NAMES, type DerivedName } from './attributes.ts';
import { Particle, type ParticleStore } from './particles.ts';
import { volumeRatio } from './volume.ts';

/** What `read` can give of each particle's Cauchy stress. */
export function measureStresses(
  { materials }: ResolvedScene,
  store: ParticleStore,
): Record<DerivedName, Float64Array<ArrayBuffer>> {
  const [pressures, volumeRatios, vonMises, damages] = DERIVED_NAMES.map(() => new Float64Array(store.count));
  const particle = new Particle();
  const { stress } = particle;
  for (let index = 0; index < store.count; index++) {
    store.load(index, particle, materials);
    store.loadMotion(particle);
    const { parameters, update } = particle.material;
    update(parameters, particle, particle.affine, 0, stress);
    const volume = volumeRatio(particle);
    const mean = (stress[0] + stress[4] + stress[8]) / 3;
    for (let axis = 0; axis < 9; axis += 4) stress[axis] -= mean;
    // Kirchhoff stress over the volume ratio is Cauchy stress.
    const perVolume = 1 / Math.max(Math.abs(volume), 1e-6);
    volumeRatios[index] = volume;
    damages[index] = particle.material.cracks ? particle.history[DAMAGE_WORD] : 0;
    pressures[index] = -mean * perVolume;
    vonMises[index] = Math.sqrt(1.5) * mat3.frob(stress) * perVolume;
  }
  return { pressures, volumeRatios, vonMises, damages };
}
