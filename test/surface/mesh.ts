// Measures of a surface's mesh, for tests on any hardware.
import assert from 'node:assert/strict';
import { vec3 } from 'gl-matrix';
import type { Simulation } from '../../src/index.ts';
import type { SurfaceData, SurfaceOptions } from '../../src/surface/index.ts';
import { settingsFor } from '../../src/surface/settings.ts';
import { buildOnCpu } from '../../src/surface/twin.ts';

const dimOf = ({ positions, materials }: SurfaceData): number => positions.length / materials.length;

/** With three numbers, in 2D too. */
export function vectorOf(mesh: SurfaceData, field: 'positions' | 'normals' | 'velocities', vertex: number): number[] {
  const [dim, values] = [dimOf(mesh), mesh[field]];
  return [values[dim * vertex], values[dim * vertex + 1], dim === 3 ? values[dim * vertex + 2] : 0];
}

export function verticesOf(mesh: SurfaceData) {
  return Array.from(mesh.materials, (material, vertex) => ({
    position: vectorOf(mesh, 'positions', vertex),
    normal: vectorOf(mesh, 'normals', vertex),
    velocity: vectorOf(mesh, 'velocities', vertex),
    vertex,
    material,
  }));
}

/** Each face's first vertex, and its outward normal, as long as the face is large. */
export function eachFace(mesh: SurfaceData, visit: (vertex: number, area: number[]) => void): void {
  const [dim, { indices }] = [dimOf(mesh), mesh];
  for (let at = 0; at < indices.length; at += dim) {
    const [a, b, c] = Array.from(indices.subarray(at, at + dim), (vertex) => vectorOf(mesh, 'positions', vertex));
    const area = vec3.cross([], vec3.subtract([], b, a), c ? vec3.subtract([], c, a) : [0, 0, 1]);
    visit(indices[at], vec3.scale(area, area, 1 / (dim - 1)) as number[]);
  }
}

/** Positive if the faces look outward. */
export function volumeOf(mesh: SurfaceData): number {
  let volume = 0;
  eachFace(mesh, (vertex, area) => (volume += vec3.dot(vectorOf(mesh, 'positions', vertex), area) / dimOf(mesh)));
  return volume;
}

/** Every vertex is used, and every edge is run through exactly once each way. In 2D, each vertex is left and reached once. */
export function assertClosed(mesh: SurfaceData): void {
  const [dim, { indices, materials }] = [dimOf(mesh), mesh];
  assert.equal(new Set(indices).size, materials.length);
  const next = (at: number): number => indices[at % dim === dim - 1 ? at + 1 - dim : at + 1];
  const key = (from: number, to: number): number => (dim === 2 ? from : from * materials.length + to);
  const starts = [...indices.keys()].filter((at) => dim === 3 || at % 2 === 0);
  const forth = Float64Array.from(starts, (at) => key(indices[at], next(at))).sort();
  const back = Float64Array.from(starts, (at) => key(next(at), indices[at])).sort();
  assert.ok(forth.every((edge, at) => edge === back[at] && edge !== forth[at + 1]));
}

/** Two for each piece with no hole through it, in 3D. */
export const eulerNumber = ({ materials, indices }: SurfaceData): number => materials.length - indices.length / 6;

/** How far each of our vertices is from the nearest of theirs, up to `reach`, and which that is. */
function nearestVertices(ours: SurfaceData, theirs: SurfaceData, reach: number) {
  const bins = new Map<number, number[]>();
  const binOf = (point: number[]): number => point.reduce((key, metres) => 4096 * key + Math.floor(metres / reach), 0);
  const others = verticesOf(theirs);
  others.forEach(({ position }, at) => bins.set(binOf(position), [...(bins.get(binOf(position)) ?? []), at]));
  const steps = [...Array(27).keys()].map((at) =>
    [1, 3, 9].reduce((key, by) => 4096 * key + (Math.floor(at / by) % 3) - 1, 0),
  );
  return verticesOf(ours).map((own) => {
    let [distance, other] = [reach, others[0]];
    for (const at of steps.flatMap((step) => bins.get(binOf(own.position) + step) ?? [])) {
      const gap = vec3.distance(own.position, others[at].position);
      if (gap < distance) [distance, other] = [gap, others[at]];
    }
    return { own, other, distance };
  });
}

/**
 * The stated parity with the twin, run on the same state. A node within rounding of the surface may fall on either side,
 * which changes the faces around it, so one vertex in a hundred is let off.
 */
export async function assertParity(sim: Simulation, mesh: SurfaceData, options: SurfaceOptions = {}): Promise<string> {
  const { scene } = sim.live;
  const twin = (await sim.withBackend((backend) => buildOnCpu(scene, settingsFor(sim.live.given, options), backend)))
    .mesh;
  const pairs = nearestVertices(mesh, twin, scene.cellSize / 2);
  const nearlyAll = (gap: (pair: (typeof pairs)[number]) => number): number =>
    Float64Array.from(pairs, gap).sort()[Math.floor(0.99 * (pairs.length - 1))];
  const cells = nearlyAll(({ distance }) => distance) / scene.cellSize;
  const radians = nearlyAll(({ own, other }) => vec3.distance(own.normal, other.normal));
  const speed = nearlyAll(({ own, other }) => vec3.distance(own.velocity, other.velocity));
  const volume = Math.abs(volumeOf(mesh) / volumeOf(twin) - 1);
  const gaps = Object.entries({ cells, radians, 'm/s': speed, 'of the volume': volume });
  const report = `${pairs.length} vertices: within ${gaps.map(([unit, gap]) => `${gap.toExponential(1)} ${unit}`).join(', ')}`;
  assert.ok(cells < 0.005 && radians < 0.01 && speed < 0.005 && volume < 1e-3, report);
  for (const [name, values] of Object.entries(mesh.attributes)) {
    const [width, most] = [
      values.length / pairs.length,
      values.reduce((most, each) => Math.max(most, Math.abs(each)), 0),
    ];
    const of = ({ attributes }: SurfaceData, vertex: number) =>
      attributes[name].subarray(width * vertex, width * (vertex + 1));
    const gap = nearlyAll(({ own, other }) =>
      Math.hypot(...of(mesh, own.vertex).map((each, at) => each - of(twin, other.vertex)[at])),
    );
    assert.ok(gap <= 0.005 * most, `${name} differs by ${gap}`);
  }
  assert.ok(Math.abs(mesh.materials.length / twin.materials.length - 1) < 0.01);
  assert.equal(
    nearlyAll(({ own, other }) => Number(own.material !== other.material)),
    0,
  );
  return report;
}
