import { CpuSimulation, Simulation } from 'silt-mpm';
import { box, CELL } from '../solver/scenes.ts';

/** For `describe.each`. */
export const backendsOn = (device) => [
  ['the GPU', (scene) => Simulation.create(device, scene)],
  ['the twin', (scene) => CpuSimulation.create(scene)],
];

/** Weightless and empty. Scenes made from it share their shaders. */
export const playground = (fields = {}) => ({
  ...{ dim: 2, cellSize: CELL, origin: [0, 0], gravity: [0, 0], maxParticles: 2000, highAccuracy: false },
  materials: { water: { type: 'fluid', bulkModulus: 2e4 }, jelly: { type: 'elastic', youngModulus: 2e4 } },
  ...fields,
});

export const block = (material, min, max, fields = {}) => ({ material, shape: box(2, min, max), ...fields });

export async function play(sim, frames, dt = 1 / 60) {
  for (let frame = 0; frame < frames; frame++) await sim.step(dt);
}

/** Each with its id, material, position and velocity. */
export async function particlesOf(sim) {
  const { ids, materials, positions, velocities } = await sim.read();
  const dim = positions.length / ids.length;
  const row = (values, at) => [...values.subarray(dim * at, dim * at + dim)];
  return [...ids].map((id, at) => ({
    id,
    material: materials[at],
    position: row(positions, at),
    velocity: row(velocities, at),
  }));
}
