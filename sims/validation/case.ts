import type { Scene, Simulator } from 'silt-mpm';

/** Where and how finely a case is run. */
export interface Rig {
  open(scene: Scene): Promise<Simulator>;
  /** What `open` opens. Some tolerances follow its precision. */
  backend: 'cpu' | 'gpu';
  /** By default, the explicit one. Some tolerances are tighter for the other. */
  solver?: 'explicit' | 'incompressible';
  /** In 3D a plane scene becomes a slab between slip walls. */
  dim: 2 | 3;
  /** Multiplies the cell size of the scene's file. */
  coarseness: number;
  /** Of a slope's two turns and the sand's three columns, only the last; and no finer grid or longer run. */
  brief?: boolean;
}

/** A measurement, and the range in which it passes. */
export interface Check {
  name: string;
  measured: number;
  expected: number;
  low: number;
  high: number;
}

export type Point = [x: number, y: number];

export interface Series {
  label: string;
  points: Point[];
  /** A reference is drawn dashed if it is a formula, and as dots if it was measured. */
  reference?: 'formula' | 'experiment';
}

export interface Plot {
  x: string;
  y: string;
  series: Series[];
}

export interface Outcome {
  checks: Check[];
  plot?: Plot;
}

export type Case = (rig: Rig) => Promise<Outcome>;

export const GRAVITY = 9.81;
/** Cells by which walls are set off the grid's lines. */
export const WALL_OFFSETS = [0, 0.5, 0.9];
/** Degrees by which a scene on a slope is turned against the grid. */
export const SLOPES = [
  ['along the grid', 0],
  ['across the grid', -30],
] as const;

export function variants<Variant>({ brief }: Rig, all: readonly Variant[]): readonly Variant[] {
  return brief ? all.slice(-1) : all;
}

export function within(name: string, measured: number, expected: number, share: number): Check {
  const margin = share * Math.abs(expected);
  return { name, measured, expected, low: expected - margin, high: expected + margin };
}

export function between(name: string, measured: number, expected: number, low: number, high: number): Check {
  return { name, measured, expected, low, high };
}

export function passes({ measured, low, high }: Check): boolean {
  return measured >= low && measured <= high;
}

export const isIncompressible = ({ solver }: Rig): boolean => solver === 'incompressible';

/** The twin would take hours over the finest grids. */
export function hasFinestGrids({ backend, brief }: Rig): boolean {
  return backend === 'gpu' && !brief;
}
