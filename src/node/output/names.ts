// What a run's files are called, and which files of those names are a run's own.
import { MATERIAL_LIBRARY } from '../../io/write/obj.ts';

export const CHECKPOINT = 'checkpoint.silt';
export const RECORD = 'run.json';
export const STATS = 'stats.csv';
export const STAGE = 'stage.usda';
export const ARCHIVE = 'run.npz';
export const RASTERS = ['max_depth.tif', 'max_speed.tif', 'deposit.tif'] as const;
/** Users may well have made files of these names from a run's frames. They are a run's only if its record lists them. */
export const EXTRAS = ['gauges.csv', ARCHIVE, ...RASTERS];
export const COLLIDER_MESHES = 'colliders_00000.obj';

export const LOGS = ['stats', 'colliders', 'probes', 'gauges'] as const;
export type LogName = (typeof LOGS)[number];

export const ANIMATIONS = { gif: 'animation.gif', mp4: 'animation.mp4' } as const;

export const FRAME_FILE =
  /^(frame|surface|skin_\w+)_(\d{5}|[1-9]\d{5,})\.(ply|vtu|obj|(?<=^frame.*)(?:csv|npy|png|usdc))$/;
export const VTK_SERIES = /^(?:frames|(surface|skin_\w+))\.pvd$/;
const SINGLE_FILES = [
  CHECKPOINT,
  RECORD,
  STAGE,
  COLLIDER_MESHES,
  MATERIAL_LIBRARY,
  ...LOGS.map((log) => `${log}.csv`),
  ...Object.values(ANIMATIONS),
  ...EXTRAS,
];

export const isVtkSeries = (name: string): boolean => VTK_SERIES.test(name);

export function frameName(frame: number, extension: string, series = 'frame'): string {
  return `${series}_${String(frame).padStart(5, '0')}.${extension}`;
}

/** NaN for a file that is not a frame. */
export function frameOf(name: string): number {
  return Number(FRAME_FILE.exec(name)?.[2]);
}

/** Whether only a run with `--surface`, `obj` or `usd` writes this one of a run's files. Beside any other run, it is the user's. */
function isMeshFile(name: string): boolean {
  return /^(surface|skin_)|\.(obj|usd[ac])$/.test(name);
}

/** Which of the files that not every run writes are a run's. */
export interface Claims {
  meshes?: boolean;
  extras?: string[];
}

export function isClaimed(name: string, { meshes = false, extras = [] }: Claims): boolean {
  return isMeshFile(name) ? meshes : !EXTRAS.includes(name) || extras.includes(name);
}

export function joinClaims(one: Claims, other: Claims): Claims {
  const extras = EXTRAS.filter((name) => [one, other].some((claims) => isClaimed(name, claims)));
  return { meshes: one.meshes || other.meshes || undefined, extras: extras.length > 0 ? extras : undefined };
}

export function isOurs(name = ''): boolean {
  return SINGLE_FILES.includes(name) || FRAME_FILE.test(name) || isVtkSeries(name);
}
