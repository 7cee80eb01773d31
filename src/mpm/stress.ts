import { mat3 } from 'gl-matrix';
import { DAMAGE_WORD } from '../materials/cracking.ts';
import { twinOf } from '../materials/twins/index.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { DERIVED_NAMES, type Column, type DerivedName } from './attributes.ts';
import { Particle, type ParticleStore } from './particles.ts';
import { volumeRatio } from './volume.ts';

/** Gives the particle its Kirchhoff stress. That times what this returns is its Cauchy stress. */
function loadStress({ materials }: ResolvedScene, store: ParticleStore, index: number, particle: Particle): number {
  store.load(index, particle, materials);
  store.loadMotion(particle);
  const { material } = particle;
  twinOf(material)(material.parameters, particle, particle.affine, 0, particle.stress);
  return 1 / Math.max(Math.abs(volumeRatio(particle)), 1e-6);
}

/** The Cauchy stress, as columns: xx, yy, zz, xy, yz and xz. */
export function stressTensors(scene: ResolvedScene, store: ParticleStore): Column[] {
  const entries = [0, 4, 8, 1, 5, 6];
  const particle = new Particle();
  const columns = entries.map(() => new Float64Array(store.count));
  for (let index = 0; index < store.count; index++) {
    const perVolume = loadStress(scene, store, index, particle);
    entries.forEach((entry, at) => (columns[at][index] = particle.stress[entry] * perVolume));
  }
  return columns;
}

/** What `read` can give of each particle's Cauchy stress. */
export function measureStresses(
  scene: ResolvedScene,
  store: ParticleStore,
): Record<DerivedName, Float64Array<ArrayBuffer>> {
  const [pressures, volumeRatios, vonMises, damages] = DERIVED_NAMES.map(() => new Float64Array(store.count));
  const particle = new Particle();
  const { stress } = particle;
  for (let index = 0; index < store.count; index++) {
    const perVolume = loadStress(scene, store, index, particle);
    const volume = volumeRatio(particle);
    const mean = (stress[0] + stress[4] + stress[8]) / 3;
    for (let axis = 0; axis < 9; axis += 4) stress[axis] -= mean;
    volumeRatios[index] = volume;
    damages[index] = particle.material.cracks ? particle.history[DAMAGE_WORD] : 0;
    pressures[index] = -mean * perVolume;
    vonMises[index] = Math.sqrt(1.5) * mat3.frob(stress) * perVolume;
  }
  return { pressures, volumeRatios, vonMises, damages };
}
