// Which reaction a particle undergoes in this binning interval: the first whose conditions hold, and whose time has come.
import { hash } from '../../math/hash.ts';
import type { Vec3 } from '../../math/vectors.ts';
import type { Reaction } from '../../scene/reactions.ts';
import { CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { touchRange } from '../colliders/constants.ts';
import { colliderSurface } from '../colliders/geometry.ts';
import type { Tile } from '../grid/nodes.ts';
import { CARRIED, ID, MATERIAL, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { TOUCHING_FILL } from './channels.ts';

interface Surroundings {
  tile: Tile;
  index: number;
  position: Vec3;
  fillOf(material: number): number;
}

const surface = createSurface();

function touches({ tile, position }: Surroundings, name: string, range: number): boolean {
  return tile.near.some((each) => {
    if (each.collider.source.name !== name) return false;
    colliderSurface(each, position, surface, CONTACT, range);
    return surface.distance < range;
  });
}

export function reactionOf(twin: Twin, around: Surroundings): Reaction | undefined {
  const { scene, counters } = twin;
  const { rows } = twin.particles;
  const row = ROW * around.index;
  return scene.reactions.find(({ material, touchedMaterial, touchedCollider, number, above, below, rate }, at) => {
    if (rows[row + MATERIAL] !== material) return false;
    const value = number === undefined ? 0 : rows[row + CARRIED + number];
    const chance = hash(hash(hash(rows[row + ID]) + counters.substeps) + at) / 2 ** 32;
    if (!(value > above && value < below && chance < -Math.expm1(-rate * twin.substeps * twin.timing.dt))) return false;
    if (touchedMaterial !== undefined) return around.fillOf(touchedMaterial) > TOUCHING_FILL;
    return touchedCollider === undefined || touches(around, touchedCollider, touchRange(scene));
  });
}
