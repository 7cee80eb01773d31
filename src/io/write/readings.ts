// The rows of a run's logs.
import Papa from 'papaparse';
import type { ColliderState, Energy, GaugeReading, ProbeReading, Stats } from '../../simulation/simulator.ts';
import { utf8 } from '../bytes.ts';

export type Row = Record<string, number | string | null>;

/** A column for each component, or in 2D one for a rotation, a spin or a torque, which are about z. */
function spread(prefix: string, value: number | number[]): Row {
  if (typeof value === 'number') return { [`${prefix}z`]: value };
  return Object.fromEntries(value.map((component, axis) => [prefix + 'xyzw'[axis], component]));
}

export function statsRow({ passed = {}, crushed = 0, ...stats }: Stats, { kinetic, potential }: Energy): Row {
  const openings = Object.entries(passed).map(([name, volume]) => [`passed.${name}`, volume]);
  return { ...stats, kineticEnergy: kinetic, potentialEnergy: potential, crushed, ...Object.fromEntries(openings) };
}

export function gaugeRow({ name, surface, depth, velocity, pressure, discharge }: GaugeReading): Row {
  return { name, surface, depth, ...spread('v', velocity), pressure, discharge };
}

export function probeRow({ name, count, mass, centroid, velocity, pressure, min, max }: ProbeReading): Row {
  const bounds = { ...spread('min', min), ...spread('max', max) };
  return { name, count, mass, ...spread('', centroid), ...spread('v', velocity), pressure, ...bounds };
}

export function colliderRow({
  name,
  position,
  rotation,
  velocity,
  angularVelocity,
  force,
  torque,
}: ColliderState): Row {
  return {
    name,
    ...spread('', position),
    ...(typeof rotation === 'number' ? { angle: rotation } : spread('q', rotation)),
    ...spread('v', velocity),
    ...spread('w', angularVelocity),
    ...spread('f', force),
    ...spread('t', torque),
  };
}

/** Papa Parse's own pattern misses text of several lines. Some spreadsheets trim a cell, or take full-width signs. */
const FORMULA = /^([\t\r]|\s*[=+\-@＝＋－＠])/;

/** A name that a spreadsheet would take for a formula gets an apostrophe before it. */
export function encodeRows(rows: Row[], header: boolean, columns?: string[]): Uint8Array {
  return utf8(Papa.unparse(rows, { header, columns, newline: '\n', escapeFormulae: FORMULA }) + '\n');
}
