// What a user should know of how a scene's bodies became particles.
import { neighbourDistances, quantile } from '../shapes/cloud/neighbours.ts';
import { parts } from './on-demand.ts';
import type { Body, ResolvedScene } from './resolved.ts';
import { lossesByBody } from './sample.ts';
import { siteCount } from './sites.ts';

/** Sites of a lattice within two spacings of one, by dimension. */
const NEIGHBOURS = { 2: 12, 3: 32 };
/** The mass of a cloud over that of the volume that it takes up. Outside this range it gets a warning. */
const [LIGHTEST, HEAVIEST] = [0.4, 1.5];
/** Fewer points that lie far apart are taken for separate drops. */
const FEWEST_SPARSE = 100;
/** Of a body's lattice. The toe of any slope drops a few particles, which changes less than the lattice itself does. */
const USUAL_DROPS = 0.01;
/** Bodies that each kind of warning names. */
const MOST_NAMED = 10;

const rounded = (value: number): number => Number(value.toPrecision(2));

function spacingFault({ dim, spacing, particleVolume }: ResolvedScene, { shape }: Body): string | undefined {
  const positions = shape.geometry.points?.positions;
  const count = NEIGHBOURS[dim];
  if (!positions || positions.length / 3 <= count) return undefined;
  // Points at the cloud's surface have fewer neighbours, so the more crowded ones speak for it.
  const reach = quantile(neighbourDistances(positions, count, spacing, 4 * spacing), 0.25);
  const ratio = (count * particleVolume) / (dim === 2 ? Math.PI * reach ** 2 : (4 / 3) * Math.PI * reach ** 3);
  const mend = 'Set "fill": true on its shape to fill the volume that they describe, or change cellSize.';
  const fit = `for particles ${rounded(spacing)} m apart`;
  if (ratio > HEAVIEST) {
    const excess = Number.isFinite(ratio) ? `about ${rounded(ratio)} times` : 'many times';
    return `has points too close together ${fit}, so it is ${excess} as dense as its material. ${mend}`;
  }
  if (ratio >= LIGHTEST || positions.length / 3 < FEWEST_SPARSE) return undefined;
  return `has points too far apart ${fit}, or only on a surface, so it is too light and may not hold together. ${mend}`;
}

function dropFault({ spacing }: ResolvedScene, { shape }: Body, dropped: number): string | undefined {
  if (dropped <= (shape.geometry.points ? 0 : USUAL_DROPS * siteCount(shape, spacing))) return undefined;
  const amount = dropped.toLocaleString('en');
  return shape.geometry.points
    ? `drops ${amount} of its points, for lying inside a collider or outside a container.`
    : `drops ${amount} of its particles, for want of room between a collider and another, or the body's own surface.`;
}

function named(faults: (string | undefined)[]): string[] {
  const lines = faults.flatMap((fault, at) => (fault ? [`bodies[${at}] ${fault}`] : []));
  if (lines.length <= MOST_NAMED) return lines;
  return [
    ...lines.slice(0, MOST_NAMED),
    `Likewise for ${(lines.length - MOST_NAMED).toLocaleString('en')} more of the bodies.`,
  ];
}

/** Sentences on bodies that get no particles, drop some, or are points that do not fit the grid, and on tangled meshes. */
export function seedingWarnings(scene: ResolvedScene, losses = lossesByBody(scene)): string[] {
  const causes = 'outside its container, inside a collider or another body, or too thin for cellSize';
  const tangle =
    'has too many faces that cross or are cracked apart for the buried ones to be removed, so its inside and mass may be wrong. Simplify or repair it.';
  const tangles = scene.colliders.flatMap(({ shape }, at) =>
    shape.geometry.isTangled?.() ? [`colliders[${at}] ${tangle}`] : [],
  );
  return [
    losses.map(({ count }) => (count === 0 ? `gets no particles: it is ${causes}.` : undefined)),
    losses.map(({ count, dropped }, at) => (count === 0 ? undefined : dropFault(scene, scene.bodies[at], dropped))),
    scene.bodies.map((body) => spacingFault(scene, body)),
  ]
    .flatMap(named)
    .concat(tangles, parts.studies?.periodicWarnings(scene, MOST_NAMED) ?? []);
}
