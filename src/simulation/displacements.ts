// A scene that cannot make particles stores no displacements: the host finds where its particles started when it is asked.
import { firstParticles, type Column, type Columns } from '../mpm/attributes.ts';
import { CELL_STEPS, fromGrid, type Lattice } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { countParticles, sampleScene } from '../scene/sample.ts';

/** Gives where each particle was at time zero, by id: `dim` steps of that lattice each, or NaN if it is not known. */
export type StartingPlaces = () => { lattice: Lattice; steps: Float64Array };

function stepsById(scene: ResolvedScene, settled?: Columns): Float64Array {
  const samples = settled ? [] : sampleScene(scene);
  const count = settled ? (settled.ids[0].at(-1) ?? -1) + 1 : countParticles(samples);
  const steps = new Float64Array(scene.dim * count).fill(NaN);
  for (const { ids, positions } of settled ? [settled] : firstParticles(scene, samples)) {
    positions.forEach((column, axis) => ids[0].forEach((id, row) => (steps[scene.dim * id + axis] = column[row])));
  }
  return steps;
}

/** Particles that were `adopted` from another scene's checkpoint started in places that this one does not know. */
export function startingPlaces(given: ResolvedScene, settled?: Columns, adopted = false): StartingPlaces {
  let steps: Float64Array | undefined;
  return () => ({ lattice: given, steps: (steps ??= adopted ? new Float64Array() : stepsById(given, settled)) });
}

/** In metres, as `positions` are. The GPU has rounded its starts to whole steps, and gives float32. */
export function displacementsFrom(starts: StartingPlaces, ids: Column, positions: Column, onGpu: boolean): Column {
  const { lattice, steps } = starts();
  const { dim } = lattice;
  const moved = new (onGpu ? Float32Array : Float64Array)(positions.length);
  for (let at = 0; at < moved.length; at++) {
    const start = steps[dim * ids[Math.floor(at / dim)] + (at % dim)] ?? NaN;
    moved[at] = positions[at] - fromGrid(lattice, (onGpu ? Math.round(start) : start) / CELL_STEPS, at % dim);
  }
  return moved;
}
