import { colorFieldNamed } from '../appearance/fields.ts';
import { frameScene } from '../appearance/framing.ts';
import { suggest } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { lift, type Bounds, type Vec3 } from '../math/vectors.ts';
import { FIELD_NAMES } from '../mpm/attributes.ts';
import { fitsGeoTiff, mapGridOf } from '../io/write/raster.ts';
import { hasFfmpeg } from '../node/output/mp4.ts';
import { ARCHIVE, RASTERS, type Claims } from '../node/output/names.ts';
import type { Format } from '../node/output/writers.ts';
import type { Carried } from '../io/write/frame.ts';
import { overAllTime } from '../scene/events.ts';
import { isFar } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { CONSOLE } from '../simulation/observer.ts';

/** Absent unless they are given, as they are in the checkpoints of earlier versions. */
export interface MeshOptions {
  surface?: boolean;
  surfaceMaterials?: string[];
  surfaceResolution?: number;
  surfaceSmoothing?: number;
  /** False leaves them out. */
  particles?: boolean;
}

export const MESH_OPTIONS = [
  'surface',
  'surfaceMaterials',
  'surfaceResolution',
  'surfaceSmoothing',
  'particles',
] as const;
export const PICTURE_FORMATS = ['gif', 'mp4', 'png'];
export const MESH_FORMATS = ['ply', 'vtk', 'obj', 'usd'];

export interface OutputOptions extends MeshOptions {
  format?: (Format | 'none')[];
  /** By the names that files give them. */
  fields?: string[];
  every?: number;
  size?: number;
  view?: number[];
  /** The field that pictures show, and its values at the ends of the colour bar. */
  color?: string;
  range?: number[];
}

/** What a run writes. */
export interface Output extends OutputOptions {
  format: (Format | 'none')[];
  fields: string[];
  every: number;
  size: number;
  /** Of a scene so far out that float32 would spoil meshes and stages. They are made from this point. */
  origin?: Vec3;
  /** What pictures show. The default follows from the duration, so a run that is made longer must keep its own. */
  bounds: Bounds;
}

export const DEFAULT_OUTPUT = {
  format: ['gif'],
  fields: ['velocity', 'material'],
  every: 1,
  size: 800,
} satisfies OutputOptions;

function refuse(message: string): never {
  throw new SiltError('invalid-argument', message);
}

function boundsOf(view: number[], dim: number): Bounds {
  const min = view.slice(0, dim);
  const max = view.slice(dim);
  if (max.length === dim && min.every((low, axis) => low < max[axis])) return { min: lift(min), max: lift(max) };
  const form = dim === 2 ? 'X0,Y0,X1,Y1' : 'X0,Y0,Z0,X1,Y1,Z1';
  refuse(`--view of a ${dim}D scene is ${form}: the low corner, then the high one.`);
}

/** As the scene and files spell them, with `attributes` as the name of each. */
function checkedFields({ attributes }: ResolvedScene, given: string[]): string[] {
  const carried = attributes.map(({ name }) => name);
  const known = [...Object.values(FIELD_NAMES), ...carried, 'attributes'];
  const fields = given.flatMap((text) => {
    const isLike = (each: string): boolean => each.toLowerCase() === text.toLowerCase();
    // `read` has the plural of each name.
    const name = known.includes(text)
      ? text
      : (known.find(isLike) ?? FIELD_NAMES[Object.keys(FIELD_NAMES).find(isLike)!]);
    if (!name) refuse(`--fields: "${text}" is not known; ${suggest(text, known)}`);
    return name === 'attributes' ? carried : [name];
  });
  return [...new Set(fields)];
}

/** Those of the attributes that were read which the run writes. */
export function carriedBy(
  { attributes }: ResolvedScene,
  { fields }: Output,
  read: Record<string, Float32Array | Float64Array>,
): Carried {
  const chosen = attributes.filter(({ name }) => fields.includes(name));
  return Object.fromEntries(
    chosen.map(({ name, defaults }) => [name, { values: read[name], components: defaults.length }]),
  );
}

export function claimsOf({ input }: ResolvedScene, { surface, format }: Output): Claims {
  const extras = [
    input.gauges?.length ? ['gauges.csv'] : [],
    format.includes('npz') ? [ARCHIVE] : [],
    format.includes('tif') ? RASTERS : [],
  ];
  return { meshes: surface === true || format.includes('obj') || format.includes('usd'), extras: extras.flat() };
}

/** The materials that get a surface, by index. */
export function surfaceMaterials({ present, materials }: ResolvedScene, output: MeshOptions): number[] {
  const chosen = (at: number): boolean => output.surfaceMaterials?.includes(materials[at].name) ?? true;
  return [...materials.keys()].filter((at) => output.surface && present.includes(at) && chosen(at));
}

function meshOptionsOf(
  scene: ResolvedScene,
  format: Output['format'],
  options: MeshOptions,
  earlier?: MeshOptions,
): MeshOptions {
  const tuned = (options.surfaceMaterials ?? options.surfaceResolution ?? options.surfaceSmoothing) !== undefined;
  const hasFaces = format.some((name) => MESH_FORMATS.includes(name));
  if ((options.surface || tuned) && !hasFaces)
    refuse(`--surface needs a --format that has faces: ${MESH_FORMATS.join(', ')}.`);
  const all = { ...earlier, ...options };
  const { surface = false, surfaceMaterials, surfaceResolution, surfaceSmoothing } = all;
  const known = overAllTime(scene).present.map((at) => scene.materials[at].name);
  for (const name of surfaceMaterials?.filter((name) => !known.includes(name)) ?? []) {
    refuse(`--surface-materials: no body or emitter is of "${name}"; ${suggest(name, known)}`);
  }
  // The option is true unless it is given.
  const particles = options.particles === false || earlier?.particles === false ? false : undefined;
  if (particles === false && !surface && !tuned) refuse('--no-particles needs --surface.');
  const bare = particles === false && format.find((name) => ['csv', 'npy', 'npz', 'tif'].includes(name));
  if (bare) refuse(`--format ${bare} has nothing to hold with --no-particles.`);
  return { surface: surface || tuned || undefined, surfaceMaterials, surfaceResolution, surfaceSmoothing, particles };
}

function coloringOf(scene: ResolvedScene, format: string[], options: OutputOptions, earlier?: Output): OutputOptions {
  const { color = 'material', range } = { ...earlier, ...options };
  if (color.toLowerCase() === 'material') return options.range ? refuse('--range needs --color with a field.') : {};
  if (options.color && !format.some((name) => PICTURE_FORMATS.includes(name))) {
    refuse(`--color needs a --format that has pictures: ${PICTURE_FORMATS.join(', ')}.`);
  }
  if (range && !(range.length === 2 && range[0] < range[1])) refuse('--range is LOW,HIGH, in SI units.');
  return { color: colorFieldNamed(scene, color, '--color').name, range };
}

function checkRasters(scene: ResolvedScene): void {
  const grid = mapGridOf(scene);
  if (typeof grid === 'string') refuse(`--format tif ${grid}.`);
  if (!fitsGeoTiff(grid))
    CONSOLE.warn('the rasters have no room for so long a projection. Give the heightfield its EPSG code as "crs".');
}

/** Checks the options. What they leave out is as in the `earlier` part of a resumed run. */
export function outputOf(scene: ResolvedScene, options: OutputOptions, earlier?: Output): Output {
  const { format, every, size, view } = { ...DEFAULT_OUTPUT, ...earlier, ...options };
  const fields = checkedFields(scene, options.fields ?? earlier?.fields ?? [...DEFAULT_OUTPUT.fields, 'attributes']);
  if (format.includes('mp4') && !hasFfmpeg()) {
    throw new SiltError('unsupported', '--format mp4 needs ffmpeg on the PATH. Install it, or use gif or png.');
  }
  const bounds = view ? boundsOf(view, scene.dim) : (earlier?.bounds ?? frameScene(scene));
  if (format.includes('tif')) checkRasters(scene);
  const origin = earlier ? earlier.origin : isFar(scene) ? scene.origin : undefined;
  return {
    ...coloringOf(scene, format, options, earlier),
    format,
    fields,
    every,
    size,
    view,
    bounds,
    origin,
    ...meshOptionsOf(scene, format, options, earlier),
  };
}
