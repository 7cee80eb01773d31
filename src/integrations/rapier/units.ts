// The origin and units of a world that the coupling makes. Rapier works in float32, and its contacts have a stiffness
// and tolerances that cannot be set, so it is right only near its origin and for bodies of centimetres or more. A scene
// that is far away is therefore moved, and a small one enlarged by Froude's law: lengths go as the scale and times as
// its root, which leaves gravity and densities as they are.
import { lift, mapAxes, type Dim, type Vec3 } from '../../math/vectors.ts';
import type { Collider } from '../../scene/collider.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { ColliderMove } from '../../simulation/commands.ts';
import type { ColliderState } from '../../simulation/simulator.ts';

/** Nearer than this, float32 tells 500 places apart in a cell. */
const FAR_CELLS = 2 ** 14;
/** In metres: a body below the first size is enlarged to about the second. */
const [SMALL, ENLARGED] = [0.025, 0.08];
/** A body that is added later is taken to be at least this wide. */
const BODY_CELLS = 20;

type Quantity = 'length' | 'time' | 'velocity' | 'spin' | 'mass' | 'inertia' | 'force' | 'torque';
type Value = number | readonly number[];

function mapValue<V extends Value>(value: V, change: (component: number) => number): V {
  return (typeof value === 'number' ? change(value) : value.map(change)) as V;
}

export class Units {
  /** The size in SI of the world's unit of each quantity. */
  readonly of: Record<Quantity, number>;

  /** `origin` is the world's zero in the scene. `scale` is a power of 4, so that converting never rounds. */
  constructor(
    dim: Dim,
    readonly origin: Vec3 = lift(),
    readonly scale = 1,
  ) {
    const time = Math.sqrt(scale);
    const mass = scale ** dim;
    const motion = { length: scale, time, velocity: scale / time, spin: 1 / time };
    this.of = { ...motion, mass, inertia: mass * scale ** 2, force: mass, torque: mass * scale };
  }

  /** Whether the world has the scene's own coordinates. */
  get plain(): boolean {
    return this.scale === 1 && this.origin.every((value) => value === 0);
  }

  toRapier<V extends Value>(quantity: Quantity, value: V): V {
    return mapValue(value, (component) => component / this.of[quantity]);
  }

  pointToRapier(point: readonly number[]): Vec3 {
    return mapAxes((axis) => ((point[axis] ?? 0) - this.origin[axis]) / this.scale);
  }

  stateToRapier(state: ColliderState): ColliderState {
    return {
      ...state,
      position: this.pointToRapier(state.position),
      velocity: this.toRapier('velocity', state.velocity),
      angularVelocity: this.toRapier('spin', state.angularVelocity),
      force: this.toRapier('force', state.force),
      torque: this.toRapier('torque', state.torque),
    };
  }

  moveToSilt({ position, velocity, angularVelocity, force, torque, ...move }: ColliderMove): ColliderMove {
    const toSilt = <V extends Value>(quantity: Quantity, value?: V): V | undefined =>
      value === undefined ? undefined : mapValue(value, (component) => component * this.of[quantity]);
    return {
      ...move,
      position: position?.map((component, axis) => component * this.scale + this.origin[axis]),
      velocity: toSilt('velocity', velocity),
      angularVelocity: toSilt('spin', angularVelocity),
      force: toSilt('force', force),
      torque: toSilt('torque', torque),
    };
  }
}

/** The longest side of the box around it, in metres. */
export function widthOf({ shape }: Collider): number {
  return 2 * Math.max(...shape.geometry.halfExtents);
}

/** The width of the smallest free body that the scene has or is likely to get. */
function smallestBody({ colliders, cellSize }: ResolvedScene): number {
  return Math.min(BODY_CELLS * cellSize, ...colliders.filter(({ body }) => body).map(widthOf));
}

/** The scene's own coordinates wherever they serve, because callers can read the world. */
export function unitsFor(scene: ResolvedScene): Units {
  const { dim, origin, cellSize } = scene;
  const width = smallestBody(scene);
  const scale = width < SMALL ? 4 ** Math.round(Math.log2(width / ENLARGED) / 2) : 1;
  const far = origin.some((value) => Math.abs(value) > FAR_CELLS * cellSize);
  return new Units(dim, far ? origin : lift(), scale);
}
