import { vec3 } from 'gl-matrix';
import { fromTicks } from '../../math/ticks.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import type { Region } from '../../scene/regions.ts';
import { placeOf } from '../colliders/collider.ts';
import { colliderVelocity } from '../colliders/geometry.ts';
import { BLOCK_NODES } from '../grid/blocks.ts';
import { BLOCK } from '../grid/nodes.ts';
import { LEAST_FILL, PIN_DEPTH } from '../multifield/constants.ts';
import { couple } from '../multifield/couple.ts';
import type { Fields } from '../multifield/divide.ts';
import { fragmentOf } from '../multifield/keys.ts';
import { NODE } from '../stencil.ts';
import type { Twin } from '../twin.ts';
import { PIN_MARGIN } from './constants.ts';
import { toGridRegion } from './placed.ts';
import { inRegion } from './region.ts';

/** Gives a function that tells whether a node is pinned, and if so writes the velocity of the first pin that has it. */
export function pinFinder({
  scene,
  colliders,
  counters,
  timing,
}: Twin): (velocity: Vec3, point: Vec3, tested?: Vec3) => boolean {
  // The middle of this substep, since rounding would decide at its ends.
  const now = timing.settling ? -1 : fromTicks(counters.time) - timing.dt / 2;
  const flowOf = ({ flow }: Region): Vec3 => (flow && now > flow.start && now < flow.stop ? flow.velocity : lift());
  const pins = scene.pins.map(
    (each) => [toGridRegion(scene, each), placeOf(each.carrier, colliders), flowOf(each)] as const,
  );
  return (velocity, point, tested = point) => {
    const found = pins.find(([region, carrier]) => inRegion(region, tested, PIN_MARGIN, carrier));
    if (found?.[1]) colliderVelocity(velocity, found[1], point, scene.cellSize);
    else if (found) vec3.copy(velocity, found[2]);
    return found !== undefined;
  };
}

/** So that a pin does not hold a body that only slides past it. */
function intoField({ moments }: Fields, node: number, point: Vec3): Vec3 {
  const scale = PIN_DEPTH / Math.max(moments[4 * node + 3], LEAST_FILL);
  return vec3.scaleAndAdd(lift(), point, moments.subarray(4 * node), scale) as Vec3;
}

/** Gives the nodes in pinned regions their pins' velocities. */
export function pin(twin: Twin): void {
  const { grid, fields } = twin;
  const { nodes } = twin.grid;
  const { pins } = twin.scene;
  if (pins.length === 0) return;
  const carried = fields !== undefined || pins.some(({ carrier, flow }) => carrier ?? flow);
  const matters = (at: number): boolean => carried || nodes[at] !== 0 || nodes[at + 1] !== 0 || nodes[at + 2] !== 0;
  const findPin = pinFinder(twin);
  const slides = (blocks: number[]): boolean =>
    new Set(blocks.map((block) => fragmentOf(fields!.keys[block]))).size > 1;
  const sliding = new Set(fields?.divided.filter(slides).flat());
  grid.changeVelocities(matters, (velocity, point, at) => {
    const block = Math.floor(at / (BLOCK * grid.fields));
    const node = BLOCK_NODES * block + (at % BLOCK) / NODE;
    const held = findPin(velocity, point, sliding.has(block) ? intoField(fields!, node, point) : point);
    if (fields) fields.pinned[node] = Number(held);
  });
  // Contact has taken each of them for as light as its particles.
  couple(twin, true);
}
