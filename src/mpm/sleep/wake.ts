// Decides at each binning which blocks are awake: those with a particle that is not calm, their neighbours, and those
// near a collider that moves. A material that does not sleep in parts is awake wherever it is, if it is anywhere.
// With the incompressible solver all sleep or none do, since one solve joins all the liquid.
import { vec3 } from 'gl-matrix';
import { mapAxes } from '../../math/vectors.ts';
import { isFirm } from '../../scene/resolved.ts';
import { BOUND } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { isPlaying, type GridCollider } from '../colliders/collider.ts';
import { colliderSurface } from '../colliders/geometry.ts';
import { blockKey, blockSide, keyAxis } from '../grid/blocks.ts';
import { tileCenter, type Tile } from '../grid/nodes.ts';
import { wrapKey } from '../grid/periodic.ts';
import { MATERIAL, REST, ROW } from '../particles.ts';
import type { Twin } from '../twin.ts';
import { LEAST_SPEED, LEAST_SPIN, STENCIL_REACH } from './constants.ts';
import { isCalm } from './rest.ts';

function isActive(collider: GridCollider, cellSize: number): boolean {
  const { body, prescribed, segment, motion, ownVelocity, sweepVelocity, ownSpin, sweepSpin } = collider;
  const { amplitude, angle } = motion.oscillation;
  const hasMotionLeft = prescribed && (segment < motion.segments.length || [...amplitude, ...angle].some(Boolean));
  const speed = vec3.length(vec3.add([0, 0, 0], ownVelocity, sweepVelocity));
  const spin = vec3.length(vec3.add([0, 0, 0], ownSpin, sweepSpin));
  return (
    body !== undefined || hasMotionLeft || isPlaying(collider) || speed > LEAST_SPEED * cellSize || spin > LEAST_SPIN
  );
}

const surface = createSurface();

/** Whether an active collider could act on the nodes that the tile would hold still. */
function isDisturbed({ scene: { dim, cellSize }, timing }: Twin, { origin, near }: Tile): boolean {
  const side = blockSide(dim);
  const center = tileCenter(origin, dim);
  const travel = (timing.speedLimit * timing.dt * timing.binEvery) / cellSize;
  const reach = (side / 2 + 0.5) * Math.sqrt(dim) + STENCIL_REACH + travel;
  return near.some((each) => {
    if (!isActive(each.collider, cellSize)) return false;
    colliderSurface(each, center, surface, BOUND, reach);
    return surface.distance < reach;
  });
}

function neighboursOf(key: number, dim: number): number[] {
  return Array.from({ length: 3 ** dim }, (_, at) => {
    const [x, y, z] = mapAxes((axis) => keyAxis(key, axis) + (axis < dim ? (Math.floor(at / 3 ** axis) % 3) - 1 : 0));
    return blockKey(x, y, z);
  });
}

/** Moves the tiles that sleep from `twin.tiles` to `twin.sleepers`. */
export function wake(twin: Twin, all: boolean): void {
  const { tiles, resting, scene } = twin;
  const { rows } = twin.particles;
  const keysOf = (matches: (tile: Tile) => boolean): Set<number> =>
    new Set(tiles.filter(matches).map(({ key }) => key));
  const materialsOf = ({ particles }: Tile): number[] => [...new Set(particles.map((at) => rows[ROW * at + MATERIAL]))];
  for (const tile of tiles) tile.disturbed = all || isDisturbed(twin, tile);
  const restless = keysOf(({ particles }) => particles.some((index) => !isCalm(rows[ROW * index + REST])));
  const woken = keysOf(
    ({ key, disturbed }) => disturbed || neighboursOf(key, scene.dim).some((one) => restless.has(wrapKey(scene, one))),
  );
  const stirred = new Set(tiles.filter(({ key }) => woken.has(key)).flatMap(materialsOf));
  // The search for fragments must see all of a piece, whatever it is made of.
  if (scene.multifield && [...stirred].some((material) => isFirm(scene.materials[material]))) {
    scene.materials.forEach((material, at) => isFirm(material) && stirred.add(at));
  }
  const together = scene.solver === 'incompressible' && stirred.size > 0;
  const isStirred = (material: number): boolean =>
    together || (stirred.has(material) && !resting[material].sleepsInParts);
  const slotOf = ({ key, fieldKey }: Tile): string => `${key} ${fieldKey}`;
  const awake = new Set(tiles.filter((tile) => woken.has(tile.key) || materialsOf(tile).some(isStirred)).map(slotOf));
  twin.tiles = tiles.filter((tile) => awake.has(slotOf(tile)));
  twin.sleepers = tiles.filter((tile) => !awake.has(slotOf(tile)));
}
