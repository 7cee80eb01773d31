// How many lattice sites a shape has. That bounds its particles, and is known before any is placed.
import { mapAxes, type Vec3 } from '../math/vectors.ts';
import type { Shape } from '../shapes/shape.ts';
import type { ResolvedScene } from './resolved.ts';
import { sceneError } from './validate.ts';

const MAX_PARTICLES = 2 ** 28;

/** Lattice sites along each of a shape's own axes. */
export function sitesOf({ geometry }: Shape, spacing: number): Vec3 {
  return mapAxes((axis) => Math.max(1, Math.round((2 * geometry.halfExtents[axis]) / spacing)));
}

export function siteCount(shape: Shape, spacing: number): number {
  const { points } = shape.geometry;
  return points ? points.positions.length / 3 : sitesOf(shape, spacing).reduce((product, sites) => product * sites);
}

const LIMIT = `the limit is ${MAX_PARTICLES.toLocaleString('en')}`;

export function refuseTooManySites(total: number, path: string): void {
  if (total <= MAX_PARTICLES) return;
  const fault = `brings the scene to about ${total.toPrecision(2)} particles, and ${LIMIT}`;
  throw sceneError(`${path}.shape`, `${fault}; raise cellSize or make it smaller`);
}

export function refuseTooManyParticles({ bodies, emitters, spacing, maxParticles = 0 }: ResolvedScene): void {
  if (maxParticles > MAX_PARTICLES) throw sceneError('maxParticles', `is too high; ${LIMIT}`);
  let total = 0;
  for (const [list, items] of Object.entries({ bodies, emitters })) {
    items.forEach(({ shape }, at) => refuseTooManySites((total += siteCount(shape, spacing)), `${list}[${at}]`));
  }
}
