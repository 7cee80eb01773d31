// The numbers of particles that pictures can be coloured by, and the range that a colour bar shows of one.
import { suggest } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { ATTRIBUTES, FIELD_NAMES, partsOf, type AttributeName } from '../mpm/attributes.ts';
import { partNames } from '../scene/attributes.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { ParticleField, Particles } from '../simulation/simulator.ts';

/** At each end, this share of the particles may lie off the bar, so that a few wild ones do not take all its colours. */
const OUTLIERS = 0.002;
const MOST_SAMPLES = 50_000;
const PREFIXES: Record<number, string> = { [-2]: 'µ', [-1]: 'm', 0: '', 1: 'k', 2: 'M', 3: 'G' };

export interface ColorField {
  /** As files name it. */
  name: string;
  unit: string;
  /** What `read` must be asked for. */
  source: ParticleField;
  valuesOf(particles: Particles<ParticleField>): Float32Array;
}

/** One number for each particle, in ascending id. */
export interface FieldValues {
  ids: Uint32Array;
  values: Float32Array;
}

/** A vector's length and each of its parts; for anything else only the parts. */
function fieldsIn(
  source: ParticleField,
  [whole, ...parts]: string[],
  unit: string,
  isVector: boolean,
  attribute = '',
): ColorField[] {
  const field = (name: string, pick: (all: ArrayLike<number>, at: number) => number): ColorField => ({
    name,
    unit,
    source,
    valuesOf(particles) {
      const all = source === 'attributes' ? particles.attributes[attribute] : particles[source];
      return new Float32Array(particles.count).map((_, at) => pick(all, parts.length * at));
    },
  });
  const length = field(whole, (all, at) => Math.hypot(all[at], all[at + 1], parts.length > 2 ? all[at + 2] : 0));
  return [...(isVector ? [length] : []), ...parts.map((name, part) => field(name, (all, at) => all[at + part]))];
}

export function colorFieldsOf({ dim, attributes }: ResolvedScene): ColorField[] {
  const sources = Object.keys(FIELD_NAMES).filter((source) => source !== 'materials') as (AttributeName &
    ParticleField)[];
  return [
    ...sources.flatMap((source) => {
      const names = [source === 'velocities' ? 'speed' : FIELD_NAMES[source], ...partsOf(source, dim)];
      return fieldsIn(
        source,
        names,
        ATTRIBUTES[source].unit ?? '',
        source === 'velocities' || source === 'displacements',
      );
    }),
    ...attributes.flatMap(({ name, defaults }) =>
      fieldsIn('attributes', [name, ...partNames(name, defaults.length)], '', false, name),
    ),
  ];
}

/** In any letter case, and by the name that `read` has for it too. */
export function colorFieldNamed(scene: ResolvedScene, text: string, option: string): ColorField {
  const fields = colorFieldsOf(scene);
  const isLike = (name: string): boolean => name.toLowerCase() === text.toLowerCase();
  const isWhole = ({ source }: ColorField): boolean => !['positions', 'stresses', 'attributes'].includes(source);
  const found =
    fields.find(({ name }) => name === text) ??
    fields.find(({ name }) => isLike(name)) ??
    fields.find((field) => isWhole(field) && (isLike(field.source) || isLike(FIELD_NAMES[field.source])));
  if (found) return found;
  const names = ['material', ...fields.map(({ name }) => name)];
  const advice = /^stress/i.test(text)
    ? 'take one part of it, such as "syy", or "pressure" or "vonMises"'
    : suggest(text, names);
  throw new SiltError('invalid-argument', `${option}: "${text}" is no number of a particle; ${advice}`);
}

/** 1, 2 or 5 times a power of ten, which parts a span into at most five. */
function stepFor(span: number): number {
  const power = 10 ** Math.floor(Math.log10(span / 5));
  return power * [1, 2, 5, 10].find((factor) => 5 * factor * power >= span * (1 - 1e-9))!;
}

/** Round ends that hold nearly all the values, and the `earlier` ends. There are none while the values are all zero. */
export function grownRange(values: Float32Array, earlier?: readonly number[]): number[] | undefined {
  const every = Math.ceil(values.length / MOST_SAMPLES);
  const sorted = values.filter((value, at) => at % every === 0 && Number.isFinite(value)).sort();
  const skipped = Math.floor(OUTLIERS * sorted.length);
  const ends = [...(earlier ?? []), ...(sorted.length > 0 ? [sorted[skipped], sorted.at(-1 - skipped)!] : [])];
  let low = Math.min(...ends);
  let high = Math.max(...ends);
  if (low === high) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (!(low < high)) return undefined;
  if (earlier && low === earlier[0] && high === earlier[1]) return [low, high];
  const step = stepFor(high - low) / 2;
  return [step * Math.floor(low / step + 0.02), step * Math.ceil(high / step - 0.02)];
}

export interface Legend {
  title: string;
  /** Each with its place on the bar, from 0 to 1. */
  ticks: [share: number, label: string][];
}

export function legendOf({ name, unit }: Pick<ColorField, 'name' | 'unit'>, [low, high]: readonly number[]): Legend {
  const thousands = Math.floor(Math.log10(Math.max(-low, high)) / 3);
  const power = unit && thousands in PREFIXES && (unit === 'Pa' ? thousands > 0 : thousands < 0) ? thousands : 0;
  const step = stepFor(high - low);
  const ticks: Legend['ticks'] = [];
  for (let count = Math.ceil(low / step - 1e-6); count <= high / step + 1e-6; count++) {
    ticks.push([(count * step - low) / (high - low), String(Number(((count * step) / 1000 ** power).toPrecision(10)))]);
  }
  return { title: unit ? `${name} (${PREFIXES[power]}${unit})` : name, ticks };
}
