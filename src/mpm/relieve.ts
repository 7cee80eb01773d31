// Scales elastic strains down when the level of stiffness rises.
import { mat3 } from 'gl-matrix';
import { leftCauchyGreen } from '../math/stretch.ts';
import { createMat3 } from '../math/vectors.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { Particle, type ParticleStore } from './particles.ts';
import { elasticLogVolume } from './volume.ts';

const [IDENTITY, stretched] = [createMat3(), createMat3()];

/** Leaves `share` of each elastic strain, so that the stress stays as it was when the modulus rises. */
export function relieve({ materials }: ResolvedScene, store: ParticleStore, share: number, first = 0): void {
  const particle = new Particle();
  const { history, deformation } = particle;
  for (let index = first; index < store.count && share < 1; index++) {
    store.load(index, particle, materials);
    if (!particle.material.adapts) continue;
    // The gaps in material that has expanded are no strain.
    if (history[0] + (particle.material.deforms ? elasticLogVolume(particle) : 0) < 0) history[0] *= share;
    if (particle.material.deforms) {
      // Sand is isotropic, so the rotation in F can go.
      leftCauchyGreen(stretched, deformation);
      mat3.multiplyScalarAndAdd(deformation, IDENTITY, mat3.subtract(stretched, stretched, IDENTITY), share / 2);
    }
    store.save(particle);
  }
}
