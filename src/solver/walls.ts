import { ClockLayout, OrderLayout, SegmentLayout, WallLayout } from '../generated/solver.ts';
import { packStructs, unpackStruct } from '../gpu/struct.ts';
import { lift, type Quat, type Vec3 } from '../math/vectors.ts';
import type { Collider } from '../scene/collider.ts';
import { fromMiddle, toGrid, type Lattice } from '../scene/lattice.ts';
import type { Order } from '../scene/orders.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import { BOUNDARIES, MAX_COLLIDERS } from '../scene/schema.ts';
import { toTicks } from '../scene/ticks.ts';
import { startingState, toWall, type Wall, type WallState } from '../scene/walls.ts';
import type { Part } from '../shapes/primitives.ts';
import { NONE, packParts } from './parts.ts';
import type { Storage } from './storage.ts';
import { PENDING_FRAMES, type WallCounts } from './uniforms.ts';

function packWall(wall: Wall, firstSegment: number): ArrayBuffer {
  const { position, rotation, velocity, spin, friction, age, obeyed, force, torque, body, script } = wall;
  const { amplitude, angle, frequency, ramp } = script.oscillation;
  const whole = position.map(Math.round);
  return packStructs(WallLayout, [
    {
      ...{ whole, rotation, velocity, spin, friction, age, obeyed, force, torque, amplitude, angle, frequency, ramp },
      fraction: position.map((cells, axis) => cells - whole[axis] + wall.fraction[axis]),
      boundary: BOUNDARIES.indexOf(wall.boundary),
      ...{ moves: Number(wall.moves), fresh: Number(wall.fresh), scripted: Number(wall.scripted) },
      ...{ own_velocity: wall.ownVelocity, own_spin: wall.ownSpin, phase: wall.phase * 2 ** 32 },
      segment: firstSegment + wall.segment,
      last_segment: firstSegment + script.segments.length,
      ...{ mass: body?.mass, heft: body?.heft, pivot: body?.pivot, centroid: body?.centroid, hinge: body?.hinge },
      least_gyration: body?.leastGyration,
      gyration: body && [0, 3, 6].flatMap((first) => [...body.gyration.subarray(first, first + 3), 0]),
    },
  ]);
}

function unpackWall(bytes: ArrayBuffer, slot: number, firstSegment: number): WallState {
  const wall = unpackStruct(WallLayout, bytes, slot * WallLayout.size);
  return {
    ...{ position: lift(wall.whole), fraction: lift(wall.fraction), rotation: wall.rotation as Quat },
    ...{ velocity: lift(wall.velocity), spin: lift(wall.spin), force: lift(wall.force), torque: lift(wall.torque) },
    ...{ ownVelocity: lift(wall.own_velocity), ownSpin: lift(wall.own_spin), age: wall.age, obeyed: wall.obeyed },
    ...{ phase: wall.phase / 2 ** 32, segment: wall.segment - firstSegment },
    ...{ scripted: wall.scripted !== 0, fresh: wall.fresh !== 0 },
  };
}

function packOrder(lattice: Lattice, order: Order): Uint8Array {
  const { jumpPosition, jumpRotation, position, rotation, velocity, spin, force, torque, serial } = order;
  const cells = (point?: Vec3): Vec3 | undefined => point && fromMiddle(toGrid(lattice, point));
  const fields = {
    ...{ jump_position: cells(jumpPosition?.value), jump_position_serial: jumpPosition?.serial },
    ...{ jump_rotation: jumpRotation?.value, jump_rotation_serial: jumpRotation?.serial },
    ...{ position: cells(position?.value), position_serial: position?.serial },
    ...{ rotation: rotation?.value, rotation_serial: rotation?.serial },
    ...{ velocity: velocity?.value, velocity_serial: velocity?.serial, spin: spin?.value, spin_serial: spin?.serial },
  };
  return new Uint8Array(packStructs(OrderLayout, [{ ...fields, force: force?.value, torque: torque?.value, serial }]));
}

/** The colliders on the GPU. Each keeps one slot of the world buffer, since only the GPU knows where it is by now. */
export class WallTable {
  private placed = new Map<Collider, { slot: number; parts: Part[] }>();
  /** For each slot so far, the frame from which it is free: frames recorded earlier may still use a removed wall. */
  private freeFrom: number[] = [];
  private readonly firstSegments = new Map<Collider, number>();
  private readonly packedOrders = new WeakMap<Order, Uint8Array>();
  /** One frame's orders, by slot. */
  private orders = new Uint8Array(0);
  partCount = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly scene: ResolvedScene,
    private readonly storage: Storage,
  ) {
    let count = 0;
    for (const collider of scene.colliders) {
      this.firstSegments.set(collider, count);
      count += collider.script.segments.length;
    }
    const segments = scene.colliders.flatMap(({ script }) => script.segments);
    const items = segments.map((segment) => ({ ...segment, end: toTicks(segment.end) }));
    storage.upload('segments', packStructs(SegmentLayout, items.length > 0 ? items : [{}]));
  }

  get slots(): number {
    return this.freeFrom.length;
  }

  slotOf(collider: Collider): number {
    return this.placed.get(collider)!.slot;
  }

  load(states: readonly WallState[]): void {
    [this.placed, this.freeFrom] = [new Map(), []];
    this.scene.colliders.forEach((collider, at) => this.place(collider, states[at]));
    this.sync();
  }

  /** Follows the scene's list of colliders. It replaces buffers. */
  sync(): void {
    const { scene, storage, placed } = this;
    const kept = new Set(scene.colliders);
    for (const [collider, { slot }] of placed) {
      if (kept.has(collider)) continue;
      placed.delete(collider);
      this.freeFrom[slot] = storage.frames + PENDING_FRAMES;
    }
    for (const collider of kept) {
      if (!placed.has(collider)) this.place(collider, { ...startingState(scene, collider), fresh: true });
    }
    const walls = [...placed.values()];
    for (const [name, bytes] of Object.entries(packParts(walls))) storage.upload(name, bytes);
    this.partCount = walls.reduce((count, { parts }) => count + parts.length, 0);
    const orderBytes = OrderLayout.size * 2 ** Math.ceil(Math.log2(Math.max(this.slots, 1)));
    if (orderBytes <= this.orders.length) return;
    this.orders = new Uint8Array(orderBytes);
    storage.upload('orders', new ArrayBuffer((PENDING_FRAMES + 1) * orderBytes));
  }

  /** Writes the standing orders to a place in their ring. */
  forFrame(place: number): WallCounts {
    const { scene, orders, packedOrders } = this;
    const counts = { wall_count: this.slots, part_count: this.partCount };
    if (scene.orders.size === 0) return { ...counts, first_order: NONE };
    orders.fill(0);
    for (const [{ name }, { slot }] of this.placed) {
      const order = scene.orders.get(name);
      if (!order) continue;
      if (!packedOrders.has(order)) packedOrders.set(order, packOrder(scene, order));
      orders.set(packedOrders.get(order)!, slot * OrderLayout.size);
    }
    this.device.queue.writeBuffer(this.storage.buffers.orders, place * orders.length, orders);
    return { ...counts, first_order: (place * orders.length) / OrderLayout.size };
  }

  async read(): Promise<WallState[]> {
    const placed = [...this.placed];
    const walls = { buffer: this.storage.buffers.world, offset: ClockLayout.size, size: this.slots * WallLayout.size };
    const [bytes] = await this.storage.reader.read([walls]);
    return placed.map(([collider, { slot }]) => unpackWall(bytes, slot, this.firstSegments.get(collider) ?? 0));
  }

  private place(collider: Collider, state: WallState): void {
    const { freeFrom, storage } = this;
    let slot = freeFrom.findIndex((frame) => frame <= storage.frames);
    if (slot < 0) slot = this.slots < MAX_COLLIDERS ? this.slots : freeFrom.indexOf(Math.min(...freeFrom));
    freeFrom[slot] = Infinity;
    const wall = toWall(this.scene, collider, state);
    this.placed.set(collider, { slot, parts: wall.parts });
    const bytes = packWall(wall, this.firstSegments.get(collider) ?? 0);
    this.device.queue.writeBuffer(storage.buffers.world, ClockLayout.size + slot * WallLayout.size, bytes);
  }
}
