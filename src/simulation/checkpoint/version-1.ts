// What version 1 calls each thing that it holds. The names on the right are in users' files, and never change.
import type { Columns, StateName } from '../../mpm/attributes.ts';
import type { GridColliderState } from '../../mpm/colliders/collider.ts';
import type { Numbered } from '../../mpm/colliders/commands.ts';
import type { Counters, EmitterState, World } from '../../mpm/world.ts';
import type { Pose } from '../../shapes/shape.ts';
import type { StandingCommand } from '../commands.ts';
import type { Changes } from '../live-scene.ts';
import type { SpeedBounds } from '../time-step.ts';
import { entriesOf, listOf, record, same } from './codec.ts';

/** In the order in which they follow the header. */
export const COLUMN_NAMES: Record<StateName, string> = {
  ...{ ids: 'ids', materials: 'materials', positions: 'positions', velocities: 'velocities' },
  ...{ affine: 'gradients', frictionSprings: 'grips', history: 'history', deformations: 'deformations' },
  ...{ rest: 'rest', sleepStiffness: 'sleepStiffness', attributes: 'attributes' },
};

/** All that a simulation goes on from. */
export interface SavedState {
  particles: Columns;
  world: World;
  changes: Changes;
  speedBounds: SpeedBounds;
  droppedTime: number;
  /** Left out if it is the explicit one. */
  solver?: 'incompressible';
  /** What `silt run` needs to go on, as JSON. A simulation ignores it. */
  run?: unknown;
}

const counters = record<Counters>({
  ...same('time', 'substeps', 'created', 'escaped', 'nonFinite', 'removed', 'withheld'),
  ...same('clampedSpeeds', 'overflows', 'tableFull', 'shortSolves', 'converted', 'refusedChanges', 'densityChange'),
});

const collider = record<GridColliderState>({
  ...same('position', 'fraction', 'rotation', 'velocity', 'spin', 'ownVelocity', 'ownSpin', 'force', 'torque'),
  ...{ ...same('age', 'phase', 'segment'), prescribed: 'scripted', justPlaced: 'fresh', lastCommand: 'obeyed' },
  ...same('restingForce', 'restingTorque'),
});

const numbered = record<Numbered<never>>(same('value', 'serial'));
const pose = record<Pose>(same('position', 'rotation'));

const command = record<StandingCommand>({
  ...{ jumpPosition: ['jumpPosition', numbered], jumpRotation: ['jumpRotation', numbered] },
  ...{ position: ['position', numbered], rotation: ['rotation', numbered], velocity: ['velocity', numbered] },
  ...{ spin: ['spin', numbered], force: ['force', numbered], torque: ['torque', numbered] },
  ...{ guide: ['guide', numbered], serial: 'serial', goal: ['goal', pose], reached: ['reached', pose] },
});

const world = record<World>({
  counters: ['counts', counters],
  colliders: ['walls', listOf(collider)],
  emitters: ['sources', listOf(record<EmitterState>(same('owed', 'cursor')))],
  growths: 'growths',
  level: 'stiffnessLevel',
  disturbances: 'disturbances',
});

/** Gravity, forces, materials and colliders are written as in a scene file. */
const changes = record<Changes>({
  ...same('gravity', 'forces', 'materials', 'colliders', 'added', 'addedAt', 'addedMaterials', 'disturbances'),
  commands: ['orders', entriesOf(command)],
});

export const HEADER = record<Omit<SavedState, 'particles'>>({
  world: ['world', world],
  changes: ['changes', changes],
  speedBounds: ['pace', record<SpeedBounds>(same('time', 'raised', 'surge', 'bodySurge', 'fallStart'))],
  ...same('droppedTime', 'solver', 'run'),
});
