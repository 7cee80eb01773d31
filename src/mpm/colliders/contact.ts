// Penalty contact between a particle and the colliders: a spring and dashpot along the normal, and a friction spring
// across it (Cundall and Strack 1979). It acts on particles, not on nodes, so a collider may be as thin as it likes.
import { vec3 } from 'gl-matrix';
import { createMat3, type Vec3 } from '../../math/vectors.ts';
import { BOUND, CONTACT } from '../../shapes/sampled/need.ts';
import { createSurface } from '../../shapes/surface.ts';
import { BURIED } from '../attributes.ts';
import type { Particle } from '../particles.ts';
import type { Counters } from '../world.ts';
import type { GridCollider } from './collider.ts';
import { CAPTURE, CROSSING, FILM_VOLUME, RELEASE, SKIN, SOFTEST, type ContactLaw } from './constants.ts';
import { colliderSurface, pieceVelocity, type NearPiece } from './geometry.ts';
import { addImpulse } from './impulses.ts';
import { wallDrag } from './wall-function.ts';

const surface = createSurface();
const colliderMotion: Vec3 = [0.5, 0.5, 0.5];
const carried: Vec3 = [0.5, 0.5, 0.5];
const slide: Vec3 = [0.5, 0.5, 0.5];
const anchorNormal: Vec3 = [0.5, 0.5, 0.5];
const anchorMotion: Vec3 = [0.5, 0.5, 0.5];
const point: Vec3 = [0.5, 0.5, 0.5];
const pull: Vec3 = [0.5, 0.5, 0.5];

export class Contact {
  /** What the colliders do to the last particle resolved, in m/s². */
  readonly acceleration: Vec3 = [0.5, 0.5, 0.5];
  /** Σ acceleration ⊗ (cells from the particle to the collider): a collider's force acts on the collider, not on the particle. */
  readonly moment = createMat3();
  /** The mass of the particle, whose force on the colliders they feel; 0 if no P2G follows. */
  mass = 0;
  density = 0;
  /** Whether a collider acts on the last particle resolved. */
  touching = true;
  /** The sum of the normals of the pieces that push on it, and their number. */
  private readonly sides = { normals: [0.5, 0.5, 0.5] as Vec3, count: 0 };

  constructor(
    private readonly law: ContactLaw,
    private readonly cellSize: number,
    private readonly speedLimit: number,
    private readonly counters: Counters,
  ) {}

  /**
   * Shortens `step`, the cells that the particle is about to move in `dt`, and finds the force where it lands.
   * The colliders have already moved.
   */
  resolve(near: readonly NearPiece[], particle: Particle, step: Vec3, dt: number, fluid: boolean): void {
    this.clear();
    if (dt === 0 && this.isBuried(near, particle.position)) vec3.set(particle.frictionSpring, BURIED, 0, 0);
    if (particle.frictionSpring[0] === BURIED) this.expel(near, particle, step, dt / this.cellSize);
    else this.press(near, particle, step, dt, fluid);
  }

  /** Whether pieces push on that particle from opposite sides: the dot products of their normals add up to under -1/2. */
  get pinched(): boolean {
    return this.sides.count - vec3.squaredLength(this.sides.normals) > 1;
  }

  /** Whether no collider can act on a particle while each moves `travel` cells. */
  staysClear(near: readonly NearPiece[], position: Vec3, travel: number): boolean {
    for (const candidate of near) {
      const { boundary, moves } = candidate.collider;
      const range = (boundary === 'separate' && !this.law.wallFunction ? 1 : RELEASE) * this.law.radius;
      const reach = range + (moves ? 2 : 1) * travel;
      colliderSurface(candidate, position, surface, BOUND, reach);
      if (surface.distance <= reach) return false;
    }
    return true;
  }

  /** In place of `resolve`, for a particle that stays clear. */
  release({ frictionSpring }: Particle): void {
    this.clear();
    frictionSpring[0] = frictionSpring[1] = frictionSpring[2] = 0;
  }

  private isBuried(near: readonly NearPiece[], position: Vec3): boolean {
    return near.some((candidate) => {
      colliderSurface(candidate, position, surface, CONTACT, this.law.radius);
      return surface.distance < (candidate.collider.justPlaced ? this.law.radius : 0);
    });
  }

  /** The distance to a collider after `step`. Leaves the collider's `surface` and `colliderMotion` set. */
  private gapTo(candidate: NearPiece, position: Vec3, step: Vec3, travel: number): number {
    pieceVelocity(colliderMotion, candidate, position, this.cellSize);
    vec3.scaleAndAdd(slide, step, colliderMotion, -travel);
    const crossing = CROSSING * Math.sqrt(vec3.squaredLength(slide));
    const range = this.law.radius + crossing;
    // The normal must be the one where the particle lands, or a curved wall would drive material along it.
    if (candidate.piece.primitive !== 'plane') {
      colliderSurface(candidate, vec3.add(carried, position, step) as Vec3, surface, CONTACT, range);
      if (surface.distance > crossing || crossing === 0) return surface.distance;
    }
    // Carried along with the collider, the particle is on the side where it was, so even a thin collider cannot skip it.
    colliderSurface(
      candidate,
      vec3.scaleAndAdd(carried, position, colliderMotion, travel) as Vec3,
      surface,
      CONTACT,
      range,
    );
    return surface.distance + vec3.dot(surface.normal, slide);
  }

  /** Moves a buried particle toward where no collider pushes on it, as fast as the speed limit lets it. */
  private expel(near: readonly NearPiece[], { position, frictionSpring }: Particle, step: Vec3, travel: number): void {
    if (travel === 0) return;
    for (const candidate of near) {
      const short = this.law.radius - this.gapTo(candidate, position, step, travel);
      if (short > 0) vec3.scaleAndAdd(step, step, surface.normal, short);
    }
    if (Math.max(...step.map(Math.abs)) <= 1.001 * this.speedLimit * travel) vec3.zero(frictionSpring);
  }

  private press(near: readonly NearPiece[], particle: Particle, step: Vec3, dt: number, fluid: boolean): void {
    const { radius, stiffness, damping } = this.law;
    const { position, velocity, frictionSpring } = particle;
    const { normal } = surface;
    const travel = dt / this.cellSize;
    const inBulk = fluid && particle.history[0] < FILM_VOLUME;
    const holdRange =
      radius * (frictionSpring[0] !== 0 || frictionSpring[1] !== 0 || frictionSpring[2] !== 0 ? RELEASE : CAPTURE);
    let anchor: GridCollider | undefined;
    let strongest = 0;
    let frictionLimit = 0;
    let anchorGap = 0;
    let buried = false;
    for (const candidate of near) {
      const { collider } = candidate;
      let gap = this.gapTo(candidate, position, step, travel);
      if (gap >= RELEASE * radius) continue;
      if (surface.distance < 0) {
        buried = true;
        continue;
      }
      // Another piece has just pushed it through this one.
      if (gap < 0 && dt > 0 && vec3.dot(step, normal) - travel * vec3.dot(velocity, normal) < -SKIN * radius) {
        this.counters.crushed = (this.counters.crushed ?? 0) + 1;
      }
      if (gap < SKIN * radius && dt > 0) vec3.scaleAndAdd(step, step, normal, SKIN * radius - gap);
      gap = Math.max(gap, SKIN * radius);
      const spring = stiffness * Math.max(radius - gap, 0);
      if (spring > 0) {
        this.touching = true;
        vec3.add(this.sides.normals, this.sides.normals, normal);
        this.sides.count++;
      }
      const approach = vec3.dot(normal, colliderMotion) - vec3.dot(normal, velocity);
      // The dashpot never outweighs the spring: the force starts from zero and never pulls.
      const push = spring + Math.min(Math.max(damping * approach, -spring), spring);
      for (let axis = 0; axis < 3; axis++) point[axis] = position[axis] + step[axis] - gap * normal[axis];
      if (fluid && collider.boundary === 'separate') {
        this.pushAndDrag(collider, particle, push, gap);
        continue;
      }
      if (push > 0) this.apply(collider, point, normal, push, normal, gap);
      // A body of fluid stays on a slip collider by itself. Held there, it would pile up and never rejoin the flow.
      if (inBulk && collider.boundary === 'slip') continue;
      const holds = collider.boundary !== 'separate';
      if (!holds) frictionLimit += collider.friction * push;
      // The spring goes to the nearest stick collider, else the one with the most friction, else the nearest slip one.
      const rank = collider.boundary === 'slip' ? 1e-20 : 1e20;
      const claim = holds ? (gap < holdRange ? rank / gap : 0) : collider.friction * push;
      if (claim <= strongest) continue;
      strongest = claim;
      anchor = collider;
      anchorGap = gap;
      vec3.copy(anchorNormal, normal);
      vec3.copy(anchorMotion, colliderMotion);
    }
    if (anchor) {
      this.applyFriction(anchor, particle, step, travel, frictionLimit);
      // Mud shears so fast that its velocity at the surface may point backward, and a pull there would drive it.
      const lever = particle.material.yieldStress && anchor.boundary === 'stick' ? 0 : anchorGap;
      for (let axis = 0; axis < 3; axis++) point[axis] = position[axis] + step[axis] - lever * anchorNormal[axis];
      this.apply(anchor, point, pull, -1, anchorNormal, lever);
    } else vec3.zero(frictionSpring);
    if (buried) vec3.set(frictionSpring, BURIED, 0, 0);
  }

  private clear(): void {
    if (!this.touching) return;
    this.touching = false;
    this.sides.count = 0;
    for (let i = 0; i < 3; i++) this.acceleration[i] = this.sides.normals[i] = 0;
    for (let i = 0; i < 9; i++) this.moment[i] = 0;
  }

  private apply(collider: GridCollider, at: Vec3, direction: Vec3, full: number, normal: Vec3, gap: number): void {
    const arealDensity = collider.body?.arealDensity;
    const softness = arealDensity ? Math.min(Math.max(arealDensity / (this.law.radius * this.density), SOFTEST), 1) : 1;
    const scale = softness * full;
    if (this.mass > 0) addImpulse(collider, at, direction, -full, softness * this.mass);
    this.touching = true;
    for (let row = 0; row < 3; row++) {
      this.acceleration[row] += scale * direction[row];
      for (let column = 0; column < 3; column++)
        this.moment[3 * column + row] -= scale * direction[row] * gap * normal[column];
    }
  }

  /** Friction only drags on a fluid, along each piece by itself. Held still, a film of it would bear any load. */
  private pushAndDrag(collider: GridCollider, { velocity, material }: Particle, push: number, gap: number): void {
    const { radius, damping, wallFunction } = this.law;
    if (push === 0 && !wallFunction) return;
    let limit = collider.friction * push;
    keepHeld(vec3.subtract(pull, velocity, colliderMotion) as Vec3, 'separate', surface.normal, Infinity);
    const speed = vec3.length(pull);
    if (wallFunction) limit += speed * wallDrag(speed, material.diffusivity, radius * this.cellSize, gap / radius);
    if (speed > 0) vec3.scale(pull, pull, -Math.min(damping, limit / speed));
    vec3.scaleAndAdd(pull, pull, surface.normal, push);
    if (vec3.squaredLength(pull) > 0) this.apply(collider, point, pull, 1, surface.normal, gap);
  }

  /** The friction spring resists the particle's slide along the collider, or away from it. */
  private applyFriction(
    { boundary }: GridCollider,
    { frictionSpring, velocity }: Particle,
    step: Vec3,
    travel: number,
    friction: number,
  ): void {
    const { radius, stiffness, damping } = this.law;
    const limit = boundary === 'separate' ? friction : stiffness * radius;
    vec3.scaleAndAdd(frictionSpring, vec3.add(frictionSpring, frictionSpring, step), anchorMotion, -travel);
    keepHeld(frictionSpring, boundary, anchorNormal, limit / stiffness);
    vec3.scale(pull, vec3.subtract(pull, velocity, anchorMotion), damping);
    vec3.scaleAndAdd(pull, pull, frictionSpring, stiffness);
    keepHeld(pull, boundary, anchorNormal, limit);
  }
}

/** Keeps the directions in which a boundary holds, up to a length. */
function keepHeld(vector: Vec3, boundary: GridCollider['boundary'], normal: Vec3, limit: number): void {
  const along = vec3.dot(vector, normal);
  if (boundary === 'separate') vec3.scaleAndAdd(vector, vector, normal, -along);
  if (boundary === 'slip') vec3.scale(vector, normal, along);
  const length = Math.sqrt(vec3.squaredLength(vector));
  if (length > limit) vec3.scale(vector, vector, limit / length);
}
