// Gauges and energy. Both are sums over the particles in regions, as a probe's are.
import { quat, vec3 } from 'gl-matrix';
import { fromTicks } from '../math/ticks.ts';
import { lift, mapAxes, type Quat, type Vec3 } from '../math/vectors.ts';
import type { Backend } from '../backends/backend.ts';
import { columnUp } from '../mpm/questions/weights.ts';
import { fromGrid, GRID_CELLS } from '../scene/lattice.ts';
import type { Region } from '../scene/regions.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { resolveShape } from '../shapes/index.ts';
import type { Sample } from './answers.ts';
import type { Energy, GaugeReading } from './simulator.ts';

/** In particle spacings: the width of the column that gives a depth, and the thickness of a section. */
const [COLUMN, SECTION] = [4, 8];

/** A box that has the length `along` in that direction, and the width `across`. By default, each spans the whole grid. */
function slab(scene: ResolvedScene, center: Vec3, direction: Vec3, along?: number, across?: number): Region {
  const { dim, cellSize } = scene;
  const endless = 4 * GRID_CELLS * scene.cellSize;
  const max = mapAxes((axis) => ((axis === 0 ? along : across) ?? endless) / 2);
  const turn = quat.rotationTo([0, 0, 0, 1], [1, 0, 0], direction) as Quat;
  const rotation = dim === 3 ? turn : (Math.atan2(direction[1], direction[0]) * 180) / Math.PI;
  const box = { type: 'box', min: max.map((half) => -half), max, pose: { position: center, rotation } } as const;
  return { name: '', shape: resolveShape(box, dim, cellSize), carrier: undefined, material: undefined };
}

export async function readEnergy(scene: ResolvedScene, backend: Backend): Promise<Energy> {
  const [{ density, position, squaredSpeed }] = (await backend.probe([slab(scene, scene.origin, [1, 0, 0])])).sums;
  const center = mapAxes((axis) => density && fromGrid(scene, position[axis] / density, axis));
  const mass = density * scene.particleVolume;
  return { kinetic: (scene.particleVolume * squaredSpeed) / 2, potential: 0 - mass * vec3.dot(scene.gravity, center) };
}

/** `sampled` has the material at each gauge's point. */
export async function readGauges(
  scene: ResolvedScene,
  backend: Backend,
  sampled: Promise<Sample[]>,
): Promise<GaugeReading[]> {
  const { dim, spacing, particleVolume, input } = scene;
  const normals = input.gauges!.map(({ normal }) => normal && (vec3.normalize(lift(), lift(normal)) as Vec3));
  const regions = input.gauges!.map(({ point, size }, at) => [
    slab(scene, lift(point), columnUp(scene), undefined, COLUMN * spacing),
    ...(normals[at] ? [slab(scene, lift(point), normals[at], SECTION * spacing, size)] : []),
  ]);
  const [{ time, sums }, samples] = await Promise.all([backend.probe(regions.flat()), sampled]);
  return input.gauges!.map(({ name }, at) => {
    const [column, section] = sums.splice(0, regions[at].length);
    const { surface, velocity, pressure } = samples[at];
    const flux = section?.count && (section.count * vec3.dot(section.velocity, normals[at]!)) / section.density;
    return {
      name,
      time: fromTicks(time),
      surface,
      velocity,
      pressure,
      depth: (column.count * particleVolume) / (COLUMN * spacing) ** (dim - 1),
      discharge: section ? (flux * particleVolume) / (SECTION * spacing) : null,
    };
  });
}
