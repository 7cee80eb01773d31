// Refuses, by name, a free body that the Rapier world would move wrongly.
import { vec3 } from 'gl-matrix';
import { SiltError } from '../../errors.ts';
import type { Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { fromVector } from './api.ts';
import type { Target } from './to-rapier.ts';
import { widthOf } from './units.ts';

/** In cells: the coarsest spacing of float32 positions at which bodies still slide as they should. */
const COARSEST = 1 / 64;
/** Rapier's contacts are springs of 30 Hz, so a body rests gravity / this² deep in another. */
const CONTACT_FREQUENCY = 2 * Math.PI * 30;
/** Of a body's width. */
const DEEPEST_REST = 0.1;

const OWN_WORLD = 'leave "world" out, so that the coupling makes one to fit';

const metres = (length: number): string => `${Number(length.toPrecision(2))} m`;

/** `pieces` are the colliders of one body. `own` is whether the coupling made the world. */
export function refuseUnfitBody(
  { world, units }: Target,
  scene: ResolvedScene,
  pieces: Collider[],
  own: boolean,
): void {
  const refusal = (fault: string): SiltError => new SiltError('unsupported', `${pieces[0].name}: ${fault}.`);

  const distance = Math.max(...units.pointToRapier(scene.origin).map(Math.abs)) * units.scale;
  const spacing = 2 ** (Math.floor(Math.log2(distance)) - 23);
  if (!own && spacing > COARSEST * scene.cellSize) {
    throw refusal(
      `the scene is ${metres(distance)} from the origin of the Rapier world, where its float32 positions are ` +
        `${metres(spacing)} apart: too coarse for a cellSize of ${scene.cellSize}. Move both nearer, or ${OWN_WORLD}`,
    );
  }

  const width = Math.max(...pieces.map(widthOf));
  const depth = (vec3.length(fromVector(world.gravity)) / CONTACT_FREQUENCY ** 2) * units.scale;
  if (depth > DEEPEST_REST * width) {
    const mend = own ? 'Add it before the coupling is created' : `Model it at a larger scale, or ${OWN_WORLD}`;
    throw refusal(
      `a free body ${metres(width)} wide is too small for this Rapier world, whose contacts give by ${metres(depth)}. ${mend}`,
    );
  }
}
