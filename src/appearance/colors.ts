import type { Material } from '../materials/index.ts';
import { mix, saturate } from '../math/scalars.ts';
import { mapAxes, type Vec3 } from '../math/vectors.ts';
import type { UserAttribute } from '../scene/attributes.ts';

export const COLORINGS = ['material', 'speed', 'pressure'] as const;
export const FINISHES = ['liquid', 'solid', 'grainy'] as const;
export type Finish = (typeof FINISHES)[number];
/** How each material is drawn. Colours are sRGB, from 0 to 255. */
export type Palette = { finish: Finish; color: Vec3 }[];

/** For fields, in linear RGB. It brightens all the way from dark blue, so it reads in grey too. */
export const RAMP: Vec3[] = [
  [0.01, 0.02, 0.2],
  [0.01, 0.16, 0.7],
  [0.03, 0.6, 0.5],
  [0.95, 0.7, 0.06],
  [1, 0.92, 0.8],
];
/** Each grain gets a random brightness, and a random shift in spacings that hides the lattice it was sampled on. */
export const GRAIN = { MIN_SHADE: 0.7, SHADE_RANGE: 0.5, JITTER: 0.35 };
/** Materials with no `color` take these in turn. */
const COLORS: Record<Finish, string[]> = {
  liquid: ['#1673d1', '#d98e1f', '#1fa882', '#b0409c'],
  solid: ['#f0604d', '#f5b83d', '#6cc46a', '#a583e8'],
  grainy: ['#d9b36c', '#a3714a', '#8d949e'],
};
const SNOW = '#e8eef5';
/** Behind a picture that is drawn on the CPU. */
export const BACKGROUND: Vec3 = [14, 22, 34];

/** Near enough to sRGB's curve. */
export const GAMMA = 2.2;

/** Of an sRGB level from 0 to 1. */
export const linearLevel = (level: number): number => saturate(level) ** GAMMA;

/** In sRGB, from 0 to 255. */
export function rampColor(share: number): Vec3 {
  const along = (RAMP.length - 1) * saturate(share || 0);
  const stop = Math.min(Math.floor(along), RAMP.length - 2);
  return mapAxes((channel) => 255 * mix(RAMP[stop][channel], RAMP[stop + 1][channel], along - stop) ** (1 / GAMMA));
}

/** An attribute of this name is drawn in place of the materials' colours. */
export const hasColor = (attributes: readonly UserAttribute[]): boolean =>
  attributes.some(({ name }) => name === 'color');

export function paletteOf(materials: readonly Material[]): Palette {
  const taken = { liquid: 0, solid: 0, grainy: 0 };
  return materials.map(({ type, deforms, loose, color }) => {
    const finish = !deforms ? 'liquid' : loose ? 'grainy' : 'solid';
    const hex = color ?? (type === 'snow' ? SNOW : COLORS[finish][taken[finish]++ % COLORS[finish].length]);
    return { finish, color: mapAxes((channel) => parseInt(hex.slice(1 + 2 * channel, 3 + 2 * channel), 16)) };
  });
}

/** The palette as shaders take it. For each material: linear red, green and blue, and the index of its finish. */
export function linearPalette(materials: readonly Material[]): number[][] {
  const linear = (level: number): number => linearLevel(level / 255);
  return paletteOf(materials).map(({ color, finish }) => [...color.map(linear), FINISHES.indexOf(finish)]);
}
