import { vec3 } from 'gl-matrix';
import { createMat3, type Vec3 } from '../math/vectors.ts';
import { BURIED, type ContactLaw } from '../scene/contact.ts';
import { createSurface } from '../shapes/primitives.ts';
import { book, type CpuWall as Wall } from './motion.ts';
import type { Particle } from './particles.ts';
import { wallSurface, wallVelocity, type WallPart } from './walls.ts';

// In contact radii. A particle never comes nearer than SKIN. A stick or slip wall takes hold of it within CAPTURE,
// and loses it past RELEASE.
const SKIN = 0.125;
const CAPTURE = 1.5;
const RELEASE = 3;
// A free body that is lighter than the particles on it meets softer springs, down to this share, so that it stays
// stable with its own mass.
const SOFTEST = 0.25;

const surface = createSurface();
const wallMotion: Vec3 = [0.5, 0.5, 0.5];
const carried: Vec3 = [0.5, 0.5, 0.5];
const gripNormal: Vec3 = [0.5, 0.5, 0.5];
const gripMotion: Vec3 = [0.5, 0.5, 0.5];
const point: Vec3 = [0.5, 0.5, 0.5];
const pull: Vec3 = [0.5, 0.5, 0.5];

/** Walls act on particles, not on nodes, so that they act where they are drawn however thin they are. */
export class Contact {
  /** What the walls do to the last particle resolved, in m/s². */
  readonly acceleration: Vec3 = [0.5, 0.5, 0.5];
  /** Σ acceleration ⊗ (cells from the particle to the wall): a wall's force acts on the wall, not on the particle. */
  readonly moment = createMat3();
  /** The mass of the particle, whose force on the walls is booked to them; 0 if it is not about to scatter. */
  mass = 0;
  density = 0;
  /** Whether a wall acts on the last particle resolved. */
  touching = true;

  constructor(
    private readonly law: ContactLaw,
    private readonly cellSize: number,
    private readonly speedLimit: number,
  ) {}

  /**
   * Shortens `step`, the cells that the particle is about to move in `dt`, and finds the force where it lands.
   * The walls have already moved.
   */
  resolve(near: readonly WallPart[], particle: Particle, step: Vec3, dt: number, fluid: boolean): void {
    this.clear();
    if (dt === 0 && this.isBuried(near, particle.position)) vec3.set(particle.grip, BURIED, 0, 0);
    if (particle.grip[0] === BURIED) this.expel(near, particle, step, dt / this.cellSize);
    else this.press(near, particle, step, dt, fluid);
  }

  /** Whether no wall can act on a particle while each moves `travel` cells. */
  staysClear(near: readonly WallPart[], position: Vec3, travel: number): boolean {
    for (const candidate of near) {
      const { boundary, moves } = candidate.wall;
      wallSurface(candidate, position, surface);
      const range = (boundary === 'separate' ? 1 : RELEASE) * this.law.radius;
      if (surface.distance <= range + (moves ? 2 : 1) * travel) return false;
    }
    return true;
  }

  /** In place of `resolve`, for a particle that stays clear. */
  release({ grip }: Particle): void {
    this.clear();
    grip[0] = grip[1] = grip[2] = 0;
  }

  private isBuried(near: readonly WallPart[], position: Vec3): boolean {
    return near.some((candidate) => {
      wallSurface(candidate, position, surface);
      return surface.distance < (candidate.wall.fresh ? this.law.radius : 0);
    });
  }

  /** The distance to a wall after `step`. Leaves the wall's `surface` and `wallMotion` set. */
  private gapTo(candidate: WallPart, position: Vec3, step: Vec3, travel: number): number {
    wallVelocity(wallMotion, candidate.wall, position, this.cellSize);
    // Carried along with the wall, the particle is on the side where it was, so even a thin wall cannot skip it.
    for (let axis = 0; axis < 3; axis++) carried[axis] = position[axis] + travel * wallMotion[axis];
    wallSurface(candidate, carried, surface);
    let gap = surface.distance;
    for (let axis = 0; axis < 3; axis++) gap += surface.normal[axis] * (step[axis] - travel * wallMotion[axis]);
    return gap;
  }

  /** Moves a buried particle toward where no wall pushes on it, as fast as the speed limit lets it. */
  private expel(near: readonly WallPart[], { position, grip }: Particle, step: Vec3, travel: number): void {
    if (travel === 0) return;
    for (const candidate of near) {
      const short = this.law.radius - this.gapTo(candidate, position, step, travel);
      if (short > 0) vec3.scaleAndAdd(step, step, surface.normal, short);
    }
    if (Math.max(...step.map(Math.abs)) <= 1.001 * this.speedLimit * travel) vec3.zero(grip);
  }

  private press(near: readonly WallPart[], particle: Particle, step: Vec3, dt: number, fluid: boolean): void {
    const { radius, stiffness, damping } = this.law;
    const { position, velocity, grip } = particle;
    const { normal } = surface;
    const travel = dt / this.cellSize;
    const pressed = fluid && particle.history[0] < 0;
    const holdRange = radius * (grip[0] !== 0 || grip[1] !== 0 || grip[2] !== 0 ? RELEASE : CAPTURE);
    let gripper: Wall | undefined;
    let strongest = 0;
    let frictionLimit = 0;
    let gripGap = 0;
    let buried = false;
    for (const candidate of near) {
      const { wall } = candidate;
      let gap = this.gapTo(candidate, position, step, travel);
      if (gap >= RELEASE * radius) continue;
      if (surface.distance < 0) {
        buried = true;
        continue;
      }
      if (gap < SKIN * radius && dt > 0) vec3.scaleAndAdd(step, step, normal, SKIN * radius - gap);
      gap = Math.max(gap, SKIN * radius);
      const spring = stiffness * Math.max(radius - gap, 0);
      const approach = vec3.dot(normal, wallMotion) - vec3.dot(normal, velocity);
      // The dashpot never outweighs the spring: the force starts from zero and never pulls.
      const push = spring + Math.min(Math.max(damping * approach, -spring), spring);
      for (let axis = 0; axis < 3; axis++) point[axis] = position[axis] + step[axis] - gap * normal[axis];
      if (push > 0) this.apply(wall, point, normal, push, normal, gap);
      // Fluid under pressure stays on a slip wall by itself, and held there it could never rejoin the flow.
      if (pressed && wall.boundary === 'slip') continue;
      const holds = wall.boundary !== 'separate';
      if (!holds) frictionLimit += wall.friction * push;
      // One wall has the grip: the nearest sticky one, else the one with the most friction, else the nearest slip one.
      const rank = wall.boundary === 'slip' ? 1e-20 : 1e20;
      const claim = holds ? (gap < holdRange ? rank / gap : 0) : wall.friction * push;
      if (claim <= strongest) continue;
      strongest = claim;
      gripper = wall;
      gripGap = gap;
      vec3.copy(gripNormal, normal);
      vec3.copy(gripMotion, wallMotion);
    }
    if (gripper) {
      this.hold(gripper, particle, step, travel, frictionLimit, fluid);
      for (let axis = 0; axis < 3; axis++) point[axis] = position[axis] + step[axis] - gripGap * gripNormal[axis];
      this.apply(gripper, point, pull, -1, gripNormal, gripGap);
    } else vec3.zero(grip);
    if (buried) vec3.set(grip, BURIED, 0, 0);
  }

  private clear(): void {
    if (!this.touching) return;
    this.touching = false;
    for (let i = 0; i < 3; i++) this.acceleration[i] = 0;
    for (let i = 0; i < 9; i++) this.moment[i] = 0;
  }

  private apply(wall: Wall, at: Vec3, direction: Vec3, full: number, normal: Vec3, gap: number): void {
    const heft = wall.body?.heft;
    const softness = heft ? Math.min(Math.max(heft / (this.law.radius * this.density), SOFTEST), 1) : 1;
    const scale = softness * full;
    if (this.mass > 0) book(wall, at, direction, -full, softness * this.mass);
    this.touching = true;
    for (let row = 0; row < 3; row++) {
      this.acceleration[row] += scale * direction[row];
      for (let column = 0; column < 3; column++)
        this.moment[3 * column + row] -= scale * direction[row] * gap * normal[column];
    }
  }

  /** A spring on the particle's slide along or away from the wall (Cundall and Strack 1979). */
  private hold(
    { boundary }: Wall,
    { grip, velocity }: Particle,
    step: Vec3,
    travel: number,
    friction: number,
    fluid: boolean,
  ): void {
    const { radius, stiffness, damping } = this.law;
    const limit = boundary === 'separate' ? friction : stiffness * radius;
    vec3.scaleAndAdd(grip, vec3.add(grip, grip, step), gripMotion, -travel);
    // Friction only drags on a fluid. Held still, a film of it would bear any load.
    keepHeld(grip, boundary, fluid && boundary === 'separate' ? 0 : limit / stiffness);
    vec3.scale(pull, vec3.subtract(pull, velocity, gripMotion), damping);
    vec3.scaleAndAdd(pull, pull, grip, stiffness);
    keepHeld(pull, boundary, limit);
  }
}

/** Keeps the directions in which a boundary holds, up to a length. */
function keepHeld(vector: Vec3, boundary: Wall['boundary'], limit: number): void {
  const along = vec3.dot(vector, gripNormal);
  if (boundary === 'separate') vec3.scaleAndAdd(vector, vector, gripNormal, -along);
  if (boundary === 'slip') vec3.scale(vector, gripNormal, along);
  const length = Math.sqrt(vec3.squaredLength(vector));
  if (length > limit) vec3.scale(vector, vector, limit / length);
}
