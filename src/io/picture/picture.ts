import type { Bounds, Vec3 } from '../../math/vectors.ts';
import type { ColliderState, Particles } from '../../simulation/simulator.ts';

/** Rows from the top, three bytes of sRGB to a pixel. Both sides are even, which video needs. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}

/** How a material is drawn. Colours run from 0 to 255. */
export interface Look {
  finish: 'liquid' | 'solid' | 'grainy';
  color: Vec3;
}

export interface Solid {
  /** Signed, negative inside. */
  distance(x: number, y: number, z: number): number;
  /** A container or a plane, which is cut away where it would hide the scene. */
  encloses: boolean;
}

/** Where the scene's colliders are, in order. */
export type Poses = readonly Pick<ColliderState, 'position' | 'rotation'>[];

/** All that is drawn besides the particles, and how they are. In 2D, z is 0. */
export interface Stage {
  view: Bounds;
  /** Metres between neighbouring particles. */
  spacing: number;
  /** The speed at which a liquid is drawn white. */
  fastSpeed: number;
  looks: Look[];
  /** The same list for as long as no collider moves. */
  solidsAt(poses: Poses): Solid[];
}

export type Painter = (particles: Particles, poses: Poses) => Picture;

export const BACKGROUND: Vec3 = [14, 22, 34];

export const unit = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

/** The even width and height that fit this extent into `size` pixels, and the pixels to a metre. */
export function fit(across: number, up: number, size: number): { width: number; height: number; scale: number } {
  const scale = size / Math.max(across, up);
  const even = (metres: number): number => 2 * Math.max(8, Math.round((metres * scale) / 2));
  return { width: even(across), height: even(up), scale };
}

/** What `draw` makes of the colliders. It runs again only when they have moved. */
export function fromSolids<Drawn>(stage: Stage, draw: (solids: Solid[]) => Drawn): (poses: Poses) => Drawn {
  let last: { solids: Solid[]; drawn: Drawn } | undefined;
  return (poses) => {
    const solids = stage.solidsAt(poses);
    if (last?.solids !== solids) last = { solids, drawn: draw(solids) };
    return last.drawn;
  };
}
