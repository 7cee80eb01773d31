// The ways to run a frame that the host offers. It knows only the worst that could happen, and so the last candidate
// allows for that. The cheaper ones say what must hold of the particles for them to be safe.
import { vec3 } from 'gl-matrix';
import { cachedByObject } from '../math/records.ts';
import { mapAxes, unionOf, type Bounds, type Vec3 } from '../math/vectors.ts';
import { frameTiming, intervalCount, SPEED_WARNING, speedBound, splashSpeed, type Timing } from '../mpm/cfl.ts';
import { candidate, timelessCandidates, type Candidate, type Conditions } from '../mpm/choose.ts';
import { atLevel, levelsOf } from '../mpm/stiffness.ts';
import { upOf } from '../scene/energy.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Sweep } from './commands.ts';

/** A lower speed bound is offered if it needs no more than this share of the work of the next. */
const WORTHWHILE = 0.85;
/** Contacts stay stable at a step this much longer than the one that they are made for. */
const CONTACT_MARGIN = 1.25;
/** In substeps. A small scene would lose as much to spare dispatches as it saves on binnings. */
const [BINNING_WORK, LARGE_SCENE] = [4, 200_000];

/** What the host knows of a frame, beside its scene. */
export interface Outlook {
  /** For the worst case. */
  worst: Timing;
  /** The speed bound that contact stiffness follows then. */
  contactLimit: number;
  /** Whether a user's dispatch can speed material up in mid-frame. */
  dispatched?: boolean;
  sweeps: readonly Sweep[];
  /** The most particles at one time. */
  room: number;
}

/**
 * A survey of the particles cannot foresee what a dispatch will do, a free body that is on its way to them, or an emitter that
 * a collider carries.
 */
function leastBound({ colliders, emitters }: ResolvedScene, { worst, dispatched }: Outlook): number {
  const unforeseen = dispatched || colliders.some(({ body }) => body) || emitters.some(({ carrier }) => carrier);
  return unforeseen ? worst.speedLimit : 0;
}

/** Where material could meet a collider that would throw it faster than `bound`. */
function hazardFor(scene: ResolvedScene, { worst, sweeps }: Outlook, bound: number): Bounds | undefined {
  const fast = sweeps.filter(({ speed }) => splashSpeed(scene, { speed, drop: 0 }) > bound);
  if (fast.length === 0) return undefined;
  const { min, max } = unionOf(fast.map(({ bounds }) => bounds));
  const inCells = (point: Vec3, side: number): Vec3 =>
    mapAxes((axis) => (point[axis] + side * bound * worst.frameTime - scene.origin[axis]) / scene.cellSize);
  return { min: inCells(min, -1), max: inCells(max, 1) };
}

/** The fastest particle whose splash within this frame would stay under `bound`. */
function splashFree(scene: ResolvedScene, { worst }: Outlook, bound: number): number {
  const gain = 2 * vec3.length(scene.gravity) * worst.frameTime;
  return bound / splashSpeed(scene, { speed: 1, drop: 0 }) - gain;
}

/**
 * For material that has yet to fall far: soft, and with the speed bound of the fall so far. Softest first. Incompressible
 * liquid has no stiffness to lower, but takes the same bounds.
 */
function softCandidates(scene: ResolvedScene, outlook: Outlook): Candidate[] {
  const softens = scene.solver === 'explicit';
  const { softest, ratio, head } = levelsOf(softens ? scene : { ...scene, solver: 'explicit', realTime: false });
  const { frameTime, speedLimit } = outlook.worst;
  const { energy, cellSize, gravity } = scene;
  const g = vec3.length(gravity);
  const top = (energy.top - vec3.dot(scene.origin, upOf(gravity))) / cellSize;
  // The scene's own energy is known to keep its splashes under its bound. That which code adds is not.
  const stirred = speedLimit > speedBound(scene, 0);
  const candidates: Candidate[] = [];
  for (let level = softest; level > 0 && g > 0; level--) {
    const drop = (head / ratio ** level - energy.speed ** 2 / 2) / g;
    if (drop <= 0) continue;
    const soft = softens ? atLevel(scene, level) : scene;
    const own = speedBound({ ...soft, maxSpeed: undefined, energy: { ...energy, drop, floored: true } }, 0);
    const bound = scene.maxSpeed ?? Math.min(Math.max(own, leastBound(scene, outlook)), speedLimit);
    const conditions: Conditions = {
      fastest: stirred ? splashFree(scene, outlook, own) : SPEED_WARNING * own - g * frameTime,
      top,
      drop: (drop - (g * frameTime ** 2) / 2) / cellSize,
      hazard: hazardFor(scene, outlook, own),
    };
    const timing = frameTiming(soft, frameTime, bound, Math.min(bound, outlook.contactLimit));
    candidates.push(candidate(soft, timing, softens ? level : 0, conditions));
  }
  return candidates;
}

/** Puts before a candidate those with the lower speed bounds that save enough. `own` is the bound that its energy needs. */
function withLowerBounds(last: Candidate, own: number, outlook: Outlook): Candidate[] {
  const { scene, level, conditions, timing: worst } = last;
  const least = leastBound(scene, outlook);
  const workOf = (timing: Timing): number =>
    timing.substeps + (outlook.room < LARGE_SCENE ? 0 : BINNING_WORK * intervalCount(timing));
  const candidates = [last];
  // Half its own bound still covers all that its energy can give, if material at rest has that stored.
  for (const wanted of scene.maxSpeed === undefined ? [Math.sqrt(own * worst.speedLimit), own, own / 2] : []) {
    const bound = Math.max(wanted, least);
    // Contacts stay as stiff as at its own bound, or material at rest would be jolted by each change.
    const timing = frameTiming(scene, worst.frameTime, bound, Math.min(Math.max(bound, own), outlook.contactLimit));
    const fastest = splashFree(scene, outlook, bound) - (bound < own ? scene.energy.speed : 0);
    if (fastest <= 0 || timing.stableStep > CONTACT_MARGIN * timing.contactStep) break;
    if (workOf(timing) > WORTHWHILE * workOf(candidates[0].timing)) continue;
    const hazard = hazardFor(scene, outlook, bound);
    candidates.unshift(candidate(scene, timing, level, { ...conditions, fastest, hazard }));
  }
  return candidates;
}

function listCandidates(scene: ResolvedScene, outlook: Outlook): Candidate[] {
  if (outlook.worst.substeps === 0) return timelessCandidates(scene, outlook.worst);
  const soft = softCandidates(scene, outlook);
  // Steps that are longer than a liquid's own depth calls for would make calm waves grow.
  if (scene.solver === 'incompressible') return [...soft, candidate(scene, outlook.worst)];
  const [softest, ...others] = soft;
  // Material lies calm before it falls, and after. In between it is on its way.
  return [
    ...(softest ? withLowerBounds(softest, softest.timing.speedLimit, outlook) : []),
    ...others,
    ...withLowerBounds(candidate(scene, outlook.worst), speedBound(scene, 0), outlook),
  ];
}

const latestOf = cachedByObject(() => ({ key: '', candidates: [] as readonly Candidate[] }));

/** In `step` the GPU idles while they are listed, and most frames have the same ones as the last. */
export function candidatesFor(scene: ResolvedScene, outlook: Outlook): readonly Candidate[] {
  const [latest, key] = [latestOf(scene), JSON.stringify(outlook)];
  if (key !== latest.key) [latest.key, latest.candidates] = [key, listCandidates(scene, outlook)];
  return latest.candidates;
}
