import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Simulator } from '../../src/index.ts';

export const bytesOf = (path: string) => new Uint8Array(readFileSync(new URL(`version-1/${path}`, import.meta.url)));
export const jsonOf = (path: string) => parse(bytesOf(path));

const parse = (bytes: Uint8Array) => JSON.parse(new TextDecoder().decode(bytes));
const wordAt = (bytes: Uint8Array, at: number) => Buffer.from(bytes).readUInt32LE(at);

/** The parts of a checkpoint, as docs/formats.md lays them out. */
export function splitCheckpoint(bytes: Uint8Array) {
  const end = 80 + wordAt(bytes, 12);
  const payload = Buffer.from(bytes.subarray(end)).toString('hex');
  return { version: wordAt(bytes, 8), header: parse(bytes.subarray(80, end)), payload };
}

/** The JSON header of a coupling's checkpoint. Rapier's own snapshot follows it. */
export const couplingHeader = (bytes: Uint8Array) => parse(bytes.subarray(4, 4 + wordAt(bytes, 0)));

/** All that can be read from a simulation, as JSON. */
export async function stateOf(sim: Simulator) {
  const particles = await sim.read({ fields: ['pressures', 'volumeRatios', 'vonMises'] });
  const state = { particles, stats: await sim.stats(), colliders: await sim.colliders(), probes: await sim.probes() };
  return JSON.parse(
    JSON.stringify(state, (_, item) => (ArrayBuffer.isView(item) ? [...(item as Float64Array)] : item)),
  );
}

const leavesOf = (value: unknown, path = ''): [string, unknown][] =>
  typeof value === 'object' && value !== null
    ? [
        ...(Array.isArray(value) ? [[`${path}.length`, `${value.length} items`] as [string, string]] : []),
        ...Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`)),
      ]
    : [[path, value]];

/**
 * Every value of `released` must be in `actual`, which may have more fields. A number may be off by `tolerance` times
 * the largest that its field has in any item, or times 1 if that is more.
 */
export function expectClose(actual: unknown, released: unknown, tolerance: number) {
  const [found, wanted] = [new Map(leavesOf(actual)), leavesOf(released)];
  const fieldOf = (path: string) => path.replace(/\.\d+/g, '');
  const scales: Record<string, number> = {};
  for (const [path, value] of wanted)
    scales[fieldOf(path)] = Math.max(scales[fieldOf(path)] ?? 1, Math.abs(Number(value)));
  const wrong = wanted.filter(([path, value]) => {
    const other = found.get(path);
    if (typeof value !== 'number' || typeof other !== 'number') return other !== value;
    return !(Math.abs(other - value) <= tolerance * scales[fieldOf(path)]);
  });
  expect(wrong.slice(0, 10).map(([path, value]) => `${path} was ${value}, and is ${found.get(path)}`)).toEqual([]);
}

/** Sand and snow have since been given their true volume ratio, which Cauchy stress is divided by. */
export function withKirchhoffStress({
  particles: { pressures, vonMises, volumeRatios, ...particles },
  probes,
  ...state
}) {
  const kirchhoff = (values: number[]) => values.map((value, at) => value * volumeRatios[at]);
  return {
    ...state,
    particles: { ...particles, pressures: kirchhoff(pressures), vonMises: kirchhoff(vonMises) },
    probes: probes.map((probe) => ({ ...probe, pressure: undefined })),
  };
}

/** The method has been corrected since, so a run that goes on keeps the release's counts and follows its path closely. */
export function expectSameCourse(state, released, cellSize: number) {
  // The time step has grown longer since.
  const { substeps, time, ...counts } = released.stats;
  expect(state.stats).toMatchObject({ ...counts, time: expect.closeTo(time, 12) });
  expect(state.stats.substeps).toBeLessThanOrEqual(substeps);
  const placesOf = ({ particles, colliders }) => [particles.positions, colliders.map(({ position }) => position)];
  expect(state.particles).toMatchObject({ ids: released.particles.ids, materials: released.particles.materials });
  expectClose(placesOf(state), placesOf(released), 0.1 * cellSize);
}

/** A fixture's scene, with the twin of its custom material, which JSON cannot hold. */
export function sceneOf(folder: string) {
  const scene = jsonOf(`${folder}/scene.json`);
  if (!scene.materials.gas) return scene;
  scene.materials.gas.twin = ({ stiffness, ageing }, { history }, gradient, dt, stress) => {
    history[0] += dt * (gradient[0] + gradient[4] + gradient[8]);
    history[3] += dt * ageing;
    stress.fill(0);
    stress[0] = stress[4] = stress[8] = stiffness * (1 + history[3]) * Math.min(history[0], 0);
  };
  return scene;
}

/** The path of every field, whatever its value and however many items have it. */
export const fieldsOf = (value: unknown) =>
  [...new Set(leavesOf(value).map(([path]) => path.replace(/\.\d+/g, '')))].sort();
