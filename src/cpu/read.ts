import { mat3 } from 'gl-matrix';
import { createMat3 } from '../math/vectors.ts';
import type { STRESS_FIELDS } from '../scene/fields.ts';
import { fromGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Particles } from '../scene/simulator.ts';
import { ID, MATERIAL, Particle, POSITION, ROW, VELOCITY, type ParticleStore } from './particles.ts';

export function readParticles(scene: ResolvedScene, { rows, count }: ParticleStore): Particles {
  const { dim } = scene;
  const [ids, materials] = [new Uint32Array(count), new Uint32Array(count)];
  const [positions, velocities] = [new Float64Array(dim * count), new Float64Array(dim * count)];
  for (let index = 0; index < count; index++) {
    ids[index] = rows[ROW * index + ID];
    materials[index] = rows[ROW * index + MATERIAL];
    for (let axis = 0; axis < dim; axis++) {
      positions[dim * index + axis] = fromGrid(scene, rows[ROW * index + POSITION + axis], axis);
      velocities[dim * index + axis] = rows[ROW * index + VELOCITY + axis];
    }
  }
  return { count, ids, positions, velocities, materials };
}

export function readStresses(
  scene: ResolvedScene,
  store: ParticleStore,
): Record<(typeof STRESS_FIELDS)[number], Float64Array> {
  const [pressures, volumeRatios, vonMises] = [0, 1, 2].map(() => new Float64Array(store.count));
  const particle = new Particle();
  const stress = createMat3();
  for (let index = 0; index < store.count; index++) {
    const material = scene.materials[store.rows[ROW * index + MATERIAL]];
    const { deforms, parameters, update } = material;
    store.load(index, particle, material);
    store.loadMotion(index, particle);
    update(parameters, particle, particle.gradient, 0, stress);
    const volume = deforms ? mat3.determinant(particle.deformation) : Math.exp(particle.history[0]);
    const mean = (stress[0] + stress[4] + stress[8]) / 3;
    for (let axis = 0; axis < 9; axis += 4) stress[axis] -= mean;
    // Kirchhoff stress over the volume ratio is Cauchy stress.
    const perVolume = 1 / Math.max(Math.abs(volume), 1e-6);
    volumeRatios[index] = volume;
    pressures[index] = -mean * perVolume;
    vonMises[index] = Math.sqrt(1.5) * mat3.frob(stress) * perVolume;
  }
  return { pressures, volumeRatios, vonMises };
}
