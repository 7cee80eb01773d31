// What the game keeps beside the simulation, and what the player asks for.
import { Vector3 } from 'three';
import { ROBOT } from './level.ts';

export const newState = () => ({
  robot: new Vector3(...ROBOT.center),
  /** From 0 to 1. */
  tank: 0,
  health: 1,
  seconds: 0,
  outcome: undefined as 'won' | 'melted' | 'burnt' | undefined,
  /** The particles of far stretches, by where those start. */
  stored: new Map<number, Uint8Array>(),
});

export type State = ReturnType<typeof newState>;

export interface Controls {
  /** Along x and z, each from -1 to 1. */
  walk: Vector3;
  /** Where the hose is aimed. */
  target: Vector3;
  spray: boolean;
  shoot: boolean;
}
