// A fragment is material that moves with a velocity field of its own: a body with `friction`, or a piece that has been cut or
// broken off. One word of each particle says which it belongs to, and its friction. Zero is all other material.
import { hash } from '../math/hash.ts';

export const [FRICTION_BITS, FRAGMENT_BITS] = [8, 15];
/** Friction is kept in hundredths. */
export const FRICTION_STEPS = 100;
export const MOST_FRICTION = 2.5;
/** Of the pieces of a solid that was given none. */
export const PIECE_FRICTION = 0.5;
/** The number that crumbs share. Other fragments have those above it, but not the last. */
export const RUBBLE = 1;
export const FRAGMENT_NUMBERS = 2 ** FRAGMENT_BITS - RUBBLE - 2;

export function fragmentWord(serial: number, friction: number): number {
  return (RUBBLE + 1 + (serial % FRAGMENT_NUMBERS)) * 2 ** FRICTION_BITS + Math.round(FRICTION_STEPS * friction);
}

export const frictionOf = (word: number): number => (word % 2 ** FRICTION_BITS) / FRICTION_STEPS;

/** For a piece of the fragment `word`, by the least id among its particles. With none, it is rubble. */
export function pieceWord(word: number, leastId?: number): number {
  const friction = word === 0 ? PIECE_FRICTION : frictionOf(word);
  return fragmentWord(leastId === undefined ? -1 : hash(leastId), friction);
}
