// What version 1 calls each thing that it holds. The names on the right are in users' files, and never change.
import type { Columns, StateName } from '../../mpm/attributes.ts';
import type { GridColliderState, GridTouch } from '../../mpm/colliders/collider.ts';
import type { Numbered } from '../../mpm/colliders/command-fields.ts';
import type { Counters, EmitterState, World } from '../../mpm/world.ts';
import type { Lag } from '../../scene/resolved.ts';
import type { Playback } from '../../shapes/deforming/playback.ts';
import type { Pose } from '../../shapes/shape.ts';
import type { Changes, EventProgress, Ramp } from '../changes.ts';
import type { StandingCommand } from '../commands.ts';
import type { Entry } from '../live-regions.ts';
import type { SavedBody } from '../named-bodies.ts';
import type { SpeedBounds } from '../time-step.ts';
import { entriesOf, listOf, record, same, valuesOf } from './codec.ts';
import type { Contents } from './contents.ts';
import type { Layout } from './layout.ts';

/** In the order in which they follow the header. */
export const COLUMN_NAMES: Record<StateName, string> = {
  ids: 'ids',
  materials: 'materials',
  positions: 'positions',
  velocities: 'velocities',
  affine: 'gradients',
  frictionSprings: 'grips',
  history: 'history',
  deformations: 'deformations',
  rest: 'rest',
  sleepStiffness: 'sleepStiffness',
  attributes: 'attributes',
  fragments: 'fragments',
  plasticStrains: 'plasticStrains',
  displacements: 'displacements',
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
  /** The named bodies, if they are not just the scene's. */
  bodies?: SavedBody[];
  /** For each chunk that has been taken and not put back, a checksum of its ids. */
  away?: string[];
  /** Whether its particles began in another scene, so that this one cannot tell where they started. */
  adopted?: true;
  events?: EventProgress;
  /** For a scene that has changed. Some checkpoints have neither. */
  layout?: Layout;
  contents?: Contents;
  /** What `silt run` needs to go on, as JSON. A simulation ignores it. */
  run?: unknown;
}

const counters = record<Counters>({
  ...same('time', 'substeps', 'created', 'escaped', 'nonFinite', 'removed', 'withheld'),
  ...same('clampedSpeeds', 'overflows', 'tableFull', 'shortSolves', 'converted', 'refusedChanges', 'densityChange'),
  ...same('crushed', 'passed'),
});

const collider = record<GridColliderState>({
  ...same('position', 'fraction', 'rotation', 'velocity', 'spin', 'ownVelocity', 'ownSpin', 'force', 'torque'),
  ...same('age', 'phase', 'segment'),
  prescribed: 'scripted',
  justPlaced: 'fresh',
  lastCommand: 'obeyed',
  ...same('restingForce', 'restingTorque', 'seepage'),
  playback: ['playback', record<Playback>(same('now', 'before', 'after', 'stepRate', 'fps'))],
  touches: ['touches', listOf(record<GridTouch>(same('material', 'count', 'speed')))],
});

const numbered = record<Numbered<never>>(same('value', 'serial'));
const pose = record<Pose>(same('position', 'rotation'));

const command = record<StandingCommand>({
  jumpPosition: ['jumpPosition', numbered],
  jumpRotation: ['jumpRotation', numbered],
  position: ['position', numbered],
  rotation: ['rotation', numbered],
  velocity: ['velocity', numbered],
  spin: ['spin', numbered],
  force: ['force', numbered],
  torque: ['torque', numbered],
  guide: ['guide', numbered],
  reshape: ['reshape', numbered],
  serial: 'serial',
  goal: ['goal', pose],
  reached: ['reached', pose],
});

const world = record<World>({
  counters: ['counts', counters],
  colliders: ['walls', listOf(collider)],
  emitters: ['sources', listOf(record<EmitterState>(same('owed', 'cursor')))],
  growths: 'growths',
  level: 'stiffnessLevel',
  disturbances: 'disturbances',
});

const lag = record<Lag>(same('position', 'velocity', 'end', 'duration'));

/** Gravity, forces, materials, colliders and regions are written as in a scene file. */
const changes = record<Changes>({
  ...same('gravity', 'forces', 'materials', 'colliders', 'added', 'addedAt', 'addedMaterials', 'disturbances'),
  commands: ['orders', entriesOf(command)],
  regions: ['regions', valuesOf(listOf(record<Entry>({ ...same('input', 'gone'), lag: ['lag', lag] })))],
  ...same('lastFrame', 'originShift', 'multifield', 'slidingBodies', 'shapes'),
});

export const LAYOUT = record<Layout>(
  same('dim', 'cellSize', 'particlesPerCell', 'origin', 'solver', 'stiffness', 'materials', 'attributes'),
);

const bodies = listOf(record<Contents['bodies'][number]>(same('name', 'firstId', 'count', 'mass', 'rest', 'digest')));

const ramp = record<Ramp>(same('material', 'from', 'to', 'start', 'duration', 'stairs'));

export const HEADER = record<Omit<SavedState, 'particles'>>({
  world: ['world', world],
  changes: ['changes', changes],
  speedBounds: ['pace', record<SpeedBounds>(same('time', 'raised', 'surge', 'bodySurge', 'fallStart'))],
  ...same('droppedTime', 'solver', 'away', 'adopted', 'run'),
  events: ['events', record<EventProgress>({ passed: 'passed', ramps: ['ramps', listOf(ramp)] })],
  bodies: ['bodies', bodies],
  layout: ['layout', LAYOUT],
  contents: [
    'contents',
    record<Contents>({ ...same('colliders', 'emitters', 'openings'), bodies: ['bodies', bodies] }),
  ],
});
