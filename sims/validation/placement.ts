// One scene, moved far from the origin and shrunk to millimetres.
import type { Scene } from 'silt-mpm';
import { between, type Case } from './case.ts';
import { greatest } from './measure.ts';
import { ENDS, prepare, run } from './run.ts';

/** In cells, for the particle that differs most. Scaling changes how float32 rounds, and moving does not. */
const [MATCHING, MATCHING_IN_FLOAT32] = [1e-6, 0.005];
const PLACEMENTS = { 'moved 1,000 m': [1000, 1], 'scaled to millimetres': [0, 0.001] };

/** Under the same gravity, stresses scale as lengths, times as their root, and viscosities as both. */
function blocksAt(shift: number, scale: number): Scene {
  const place = (...point: number[]): number[] => point.map((value) => shift + scale * value);
  const slower = Math.sqrt(scale);
  const materials: Scene['materials'] = {
    water: { type: 'fluid', viscosity: 0.001 * scale * slower },
    jelly: { type: 'elastic', youngModulus: 5e4 * scale },
    sand: { type: 'sand', grainSize: 0.002 * scale },
    snow: { type: 'snow', youngModulus: 2e4 * scale },
    clay: { type: 'plastic', youngModulus: 1e5 * scale },
  };
  return {
    dim: 2,
    cellSize: 0.01 * scale,
    duration: 0.2 * slower,
    fps: 50 / slower,
    materials,
    bodies: Object.keys(materials).map((material, index) => ({
      material,
      shape: { type: 'box', min: place(0.02 + 0.1 * index, 0.04), max: place(0.1 + 0.1 * index, 0.12) },
    })),
    colliders: [{ shape: { type: 'box', min: place(0, 0), max: place(0.52, 0.4) }, container: true, friction: 0.3 }],
  };
}

export const placement: Case = async (rig) => {
  const endInCells = async (shift: number, scale: number): Promise<number[]> => {
    const scene = prepare(rig, blocksAt(shift, scale));
    const { positions, dim } = (await run(rig, scene, ENDS)).at(-1)!;
    return Array.from(positions, (value, at) => (at % dim < 2 ? value - shift : value) / scene.cellSize);
  };
  const home = await endInCells(0, 1);
  const checks = [];
  for (const [name, [shift, scale]] of Object.entries(PLACEMENTS)) {
    const away = await endInCells(shift, scale);
    const gap = greatest(home.map((value, at) => Math.abs(away[at] - value)));
    const allowed = rig.backend === 'gpu' && scale !== 1 ? MATCHING_IN_FLOAT32 : MATCHING;
    checks.push(between(`${name}: greatest difference (cells)`, gap, 0, 0, allowed));
  }
  return { checks };
};
