// A coupling's checkpoint: the length of a JSON header, the header, and Rapier's own snapshot.
import * as z from 'zod/mini';
import { SiltError } from '../../errors.ts';
import type { Rapier } from './api.ts';
import type { Track } from './forecast.ts';
import type { Link, Sides } from './links.ts';
import type { SavedReadings } from './readings.ts';
import { Units } from './units.ts';

const vector = z.tuple([z.number(), z.number(), z.number()]);
const pose = { position: vector, rotation: z.tuple([z.number(), z.number(), z.number(), z.number()]) };
const load = z.object({ force: vector, torque: vector });

const motion = z.object({ ...pose, velocity: vector, spin: vector });
const stop = z.object({ normal: vector, lever: vector, least: z.number() });
const command = z.object({
  dt: z.number(),
  start: z.optional(z.partial(motion)),
  load,
  slide: vector,
  twist: vector,
  stops: z.array(stop),
});
const numbers = z.array(z.number());
const turn = z.union([z.number(), numbers]);
const reading = z.object({
  name: z.string(),
  position: numbers,
  rotation: turn,
  velocity: numbers,
  angularVelocity: turn,
  force: numbers,
  torque: turn,
});

/** The file's own keys. They stay as they are when `Link` changes. */
const linkSchema = z.object({
  name: z.string(),
  felt: load,
  steady: load,
  seen: z.number(),
  source: z.optional(z.object({ handle: z.number(), traits: z.string() })),
  made: z.array(z.number()),
  offset: z.object(pose),
  // The motion is there until the first step.
  left: z.object({ ...pose, velocity: z.optional(vector), spin: z.optional(vector) }),
  // These are there only with a delay.
  track: z.optional(
    z.object({ known: motion, borne: z.number(), recent: load, load, touching: z.number(), orders: z.array(command) }),
  ),
  course: z.optional(z.object({ aims: z.array(z.object(pose)), error: z.object(pose) })),
});
const headerSchema = z.object({
  rapier: z.string(),
  dim: z.number(),
  size: z.number(),
  links: z.array(linkSchema),
  // Left out if they are the scene's own.
  units: z.optional(z.object({ origin: vector, scale: z.number().check(z.positive()) })),
  readings: z.optional(z.object({ count: z.number(), unread: z.array(z.array(reading)) })),
});

type SavedLink = z.infer<typeof linkSchema>;
type Header = z.infer<typeof headerSchema>;

function encodeTrack({ commands, ...rest }: Track): SavedLink['track'] {
  return { ...rest, orders: commands };
}

function decodeTrack({ orders, ...rest }: NonNullable<SavedLink['track']>): Track {
  return { ...rest, commands: orders };
}

function encodeLink({ name, felt, steady, seen, source, made, offset, left, track, course }: Link): SavedLink {
  return {
    name,
    felt: { force: felt.force, torque: felt.torque },
    steady: { force: steady.force, torque: steady.torque },
    seen,
    source: source && { handle: source.handle, traits: source.traits },
    made,
    offset: { position: offset.position, rotation: offset.rotation },
    left: { position: left.position, rotation: left.rotation, velocity: left.velocity, spin: left.spin },
    track: track && encodeTrack(track),
    course,
  };
}

function decodeLink({ track, ...rest }: SavedLink): Link {
  return { ...rest, track: track && decodeTrack(track) };
}

export function encodeState({ rapier, world, dim, units }: Sides, links: Link[], readings: SavedReadings): Uint8Array {
  const snapshot = world.takeSnapshot();
  const header: Header = { rapier: rapier.version(), dim, size: snapshot.length, links: links.map(encodeLink) };
  if (!units.plain) header.units = { origin: units.origin, scale: units.scale };
  if (readings.count > 0) header.readings = readings;
  const text = new TextEncoder().encode(JSON.stringify(header));
  const bytes = new Uint8Array(4 + text.length + snapshot.length);
  new DataView(bytes.buffer).setUint32(0, text.length, true);
  bytes.set(text, 4);
  bytes.set(snapshot, 4 + text.length);
  return bytes;
}

function refusal(fault: string, cause?: unknown): SiltError {
  return new SiltError('invalid-file', `This Rapier checkpoint ${fault}.`, { cause });
}

function split(bytes: Uint8Array): [Header, Uint8Array] {
  try {
    const end = 4 + new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getUint32(0, true);
    return [z.parse(headerSchema, JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)))), bytes.subarray(end)];
  } catch (error) {
    throw refusal('is damaged, or is not one', error);
  }
}

export function decodeState(
  { rapier, scene }: Sides,
  bytes: Uint8Array,
): { world: Rapier.World; units: Units; links: Link[]; readings?: SavedReadings } {
  const [header, snapshot] = split(bytes);
  if (header.size !== snapshot.length) throw refusal('is damaged or cut short');
  if (header.rapier !== rapier.version()) throw refusal(`is of Rapier ${header.rapier}, not ${rapier.version()}`);
  const names = (list: readonly { name: string }[]): string => JSON.stringify(list.map(({ name }) => name).sort());
  if (header.dim !== scene.dim || names(header.links) !== names(scene.colliders)) {
    throw refusal('has other colliders than the simulation; restore the simulation first');
  }
  const world = rapier.World.restoreSnapshot(snapshot) as Rapier.World | null;
  if (!world) throw refusal('is damaged: Rapier cannot read it');
  const units = new Units(scene.dim, header.units?.origin, header.units?.scale);
  return { world, units, links: header.links.map(decodeLink), readings: header.readings };
}
