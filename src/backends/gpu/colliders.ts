import { ClockLayout, ColliderLayout, CommandLayout, PlaybackLayout, SegmentLayout } from '../../generated/mpm.ts';
import { write } from '../../gpu/buffers.ts';
import { packNonEmpty, packStruct, paddedColumns, unpackStruct } from '../../gpu/struct.ts';
import { toTicks } from '../../math/ticks.ts';
import { lift, mapAxes, type Vec3 } from '../../math/vectors.ts';
import {
  gridPieces,
  startingState,
  stateOf,
  toGridCollider,
  type GridCollider,
  type GridColliderState,
} from '../../mpm/colliders/collider.ts';
import { COMMAND_FIELDS, type ColliderCommand, type Commands } from '../../mpm/colliders/command-fields.ts';
import type { Collider } from '../../scene/collider.ts';
import { fromMiddle, toGrid, type Lattice } from '../../scene/lattice.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { BOUNDARIES, MAX_COLLIDERS } from '../../scene/schema.ts';
import { startPlayback } from '../../shapes/deforming/playback.ts';
import { NONE, packPieces } from './pieces.ts';
import { PENDING_FRAMES, type Storage } from './storage.ts';
import { packTouches, touchBytes, unpackTouches } from './touches.ts';
import type { FrameFields } from './uniforms.ts';

function packCollider(
  { position, motion, body, playback, ...collider }: GridCollider,
  firstSegment: number,
  originShift: Vec3,
): ArrayBuffer {
  const whole = position.map(Math.round);
  const bytes = packStruct(ColliderLayout, {
    ...motion.oscillation,
    ...body,
    ...collider,
    whole,
    stops: [],
    heldStops: 0,
    originShift,
    thin: collider.source.thin,
    reportsTouches: collider.source.input.reportTouches,
    fraction: position.map((cells, axis) => cells - whole[axis] + collider.fraction[axis]),
    boundary: BOUNDARIES.indexOf(collider.boundary),
    phase: collider.phase * 2 ** 32,
    segment: firstSegment + collider.segment,
    lastSegment: firstSegment + motion.segments.length,
    gyration: body && paddedColumns(body.gyration),
  });
  new Uint8Array(bytes).set(
    new Uint8Array(packStruct(PlaybackLayout, playback)),
    ColliderLayout.fields.playback.offset,
  );
  return bytes;
}

function unpackCollider(bytes: ArrayBuffer, slot: number, firstSegment: number, originShift: Vec3): GridColliderState {
  const start = ClockLayout.size + slot * ColliderLayout.size;
  const playback = unpackStruct(PlaybackLayout, bytes, start + ColliderLayout.fields.playback.offset);
  const fields = unpackStruct(ColliderLayout, bytes, start);
  const flags = { prescribed: fields.prescribed !== 0, justPlaced: fields.justPlaced !== 0 };
  const progress = { phase: fields.phase / 2 ** 32, segment: fields.segment - firstSegment };
  // It may have yet to follow the origin.
  const position = mapAxes((axis) => fields.whole[axis] + fields.originShift[axis] - originShift[axis]);
  return stateOf({ ...fields, ...flags, ...progress, position, playback } as unknown as GridColliderState);
}

function packCommand(lattice: Lattice, command: ColliderCommand): Uint8Array {
  const { slide, twist, damping, stops = [] } = command.guide?.value ?? {};
  const fields: Record<string, number | number[] | undefined> = {
    serial: command.serial,
    reshapeSerial: command.reshape?.serial,
    guideSerial: command.guide?.serial,
    slide,
    twist,
    damping,
    stopCount: stops.length,
    stops: stops.flatMap(({ normal, least, lever }) => [...normal, least, ...lever, 0]),
  };
  for (const name of COMMAND_FIELDS) {
    const { value, serial } = command[name] ?? {};
    const isPoint = value && (name === 'position' || name === 'jumpPosition');
    [fields[name], fields[`${name}Serial`]] = [isPoint ? fromMiddle(toGrid(lattice, lift(value))) : value, serial];
  }
  return new Uint8Array(packStruct(CommandLayout, fields));
}

/** The colliders on the GPU. Each keeps one slot of the world buffer, since only the GPU knows where it is by now. */
export class ColliderTable {
  private placed = new Map<Collider, { slot: number }>();
  /** For each slot so far, the frame from which it is free: earlier ones may still use a removed collider. */
  private freeFrom: number[] = [];
  private readonly firstSegments = new Map<Collider, number>();
  private packedCommands = new WeakMap<ColliderCommand, Uint8Array>();
  /** One frame's commands, by slot. */
  private commands = new Uint8Array(0);
  pieceCount = 0;
  /** As it is now, for its origin. */
  private scene: ResolvedScene;

  constructor(private readonly storage: Storage) {
    const scene = (this.scene = storage.scene);
    let count = 0;
    for (const collider of scene.colliders) {
      this.firstSegments.set(collider, count);
      count += collider.motion.segments.length;
    }
    const segments = scene.colliders.flatMap(({ motion }) => motion.segments);
    const items = segments.map((segment) => ({ ...segment, end: toTicks(segment.end) }));
    storage.upload({ segments: packNonEmpty(SegmentLayout, items) });
  }

  get slots(): number {
    return this.freeFrom.length;
  }

  slotOf(collider: Collider): number {
    return this.placed.get(collider)!.slot;
  }

  slotNamed(name: string): number | undefined {
    for (const [collider, { slot }] of this.placed) if (collider.name === name) return slot;
  }

  load(scene: ResolvedScene, states: readonly GridColliderState[]): void {
    [this.placed, this.freeFrom, this.packedCommands, this.scene] = [new Map(), [], new WeakMap(), scene];
    scene.colliders.forEach((collider, at) => this.place(collider, states[at]));
    this.sync();
  }

  setScene(scene: ResolvedScene): void {
    if (scene.origin !== this.scene.origin) this.packedCommands = new WeakMap();
    this.scene = scene;
  }

  /** Follows the scene's list of colliders. It replaces buffers. */
  sync(): void {
    const { storage, placed } = this;
    const { colliders } = this.scene;
    const kept = new Set(colliders);
    for (const [collider, { slot }] of placed) {
      if (kept.has(collider)) continue;
      placed.delete(collider);
      this.freeFrom[slot] = storage.frames + PENDING_FRAMES;
    }
    for (const collider of kept) {
      if (!placed.has(collider)) this.place(collider, { ...startingState(this.scene, collider), justPlaced: true });
    }
    const solids = [...placed].map(([each, { slot }]) => ({
      slot,
      pieces: gridPieces(this.scene, each, startPlayback()),
    }));
    storage.upload(packPieces(solids));
    this.pieceCount = solids.reduce((count, { pieces }) => count + pieces.length, 0);
    const commandBytes = CommandLayout.size * 2 ** Math.ceil(Math.log2(Math.max(this.slots, 1)));
    if (commandBytes <= this.commands.length) return;
    this.commands = new Uint8Array(commandBytes);
    storage.upload({ commands: new ArrayBuffer((PENDING_FRAMES + 1) * commandBytes) });
  }

  /** Writes the standing commands to a place in their ring. */
  forFrame(place: number, standing?: Commands): FrameFields {
    const { scene, commands, packedCommands } = this;
    const { device, buffers } = this.storage;
    const counts = { colliderCount: this.slots, pieceCount: this.pieceCount };
    if (!standing?.size) return { ...counts, firstCommand: NONE };
    commands.fill(0);
    for (const [{ name }, { slot }] of this.placed) {
      const command = standing.get(name);
      if (!command) continue;
      if (!packedCommands.has(command)) packedCommands.set(command, packCommand(scene, command));
      commands.set(packedCommands.get(command)!, slot * CommandLayout.size);
    }
    write(device, buffers.commands, place * commands.length, commands);
    return { ...counts, firstCommand: (place * commands.length) / CommandLayout.size };
  }

  /** `seen` is the start of the world buffer, if the host has it as it is now. */
  async read(seen?: ArrayBuffer): Promise<GridColliderState[]> {
    const placed = [...this.placed];
    const { buffers, reader } = this.storage;
    const size = ClockLayout.size + this.slots * ColliderLayout.size;
    const { scene } = this;
    const reports = placed.some(([{ input }]) => input.reportTouches);
    const sources = [{ buffer: buffers.world, size }];
    if (reports) sources.push({ buffer: buffers.touches, size: this.slots * touchBytes(scene) });
    const [bytes, touched] = seen && seen.byteLength >= size && !reports ? [seen] : await reader.read(sources);
    return placed.map(([collider, { slot }]) => {
      const state = unpackCollider(bytes, slot, this.firstSegments.get(collider) ?? 0, scene.originShift);
      const touches = collider.input.reportTouches ? unpackTouches(scene, touched, slot) : [];
      return touches.length > 0 ? { ...state, touches } : state;
    });
  }

  private place(collider: Collider, state: GridColliderState): void {
    const { freeFrom, storage, scene } = this;
    let slot = freeFrom.findIndex((frame) => frame <= storage.frames);
    if (slot < 0) slot = this.slots < MAX_COLLIDERS ? this.slots : freeFrom.indexOf(Math.min(...freeFrom));
    freeFrom[slot] = Infinity;
    const onGrid = toGridCollider(scene, collider, state);
    this.placed.set(collider, { slot });
    const bytes = packCollider(onGrid, this.firstSegments.get(collider) ?? 0, scene.originShift);
    const { device, buffers } = storage;
    device.queue.writeBuffer(buffers.world, ClockLayout.size + slot * ColliderLayout.size, bytes);
    if (!collider.input.reportTouches) return;
    if (!buffers.touches) storage.upload({ touches: new ArrayBuffer(MAX_COLLIDERS * touchBytes(scene)) });
    write(device, buffers.touches, slot * touchBytes(scene), packTouches(scene, state.touches));
  }
}
