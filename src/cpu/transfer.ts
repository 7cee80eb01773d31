import { vec3 } from 'gl-matrix';
import type { Material } from '../materials/index.ts';
import { createMat3, mapAxes, type Mat3, type Vec3 } from '../math/vectors.ts';
import type { Counts } from '../scene/backend.ts';
import { blockSide, keyAxis } from '../scene/blocks.ts';
import { BURIED, contactLaw } from '../scene/contact.ts';
import { GRID_CELLS, inReach } from '../scene/lattice.ts';
import { SPEED_WARNING } from '../scene/pacer.ts';
import type { FramePlan } from '../scene/plan.ts';
import type { ResolvedScene } from '../scene/resolve.ts';
import type { Tile } from './bin.ts';
import { Contact } from './contact.ts';
import type { Grid } from './grid.ts';
import type { CpuWall as Wall } from './motion.ts';
import { MATERIAL, Particle, ROW, type ParticleStore } from './particles.ts';
import { Stencil } from './stencil.ts';
import { relaxState, wallShare } from './volume.ts';
import { nearParts, type WallPart } from './walls.ts';

const NO_STATE = { history: 0, deforms: false };

function sumOf(m: Mat3): number {
  return m[0] + m[1] + m[2] + m[3] + m[4] + m[5] + m[6] + m[7] + m[8];
}

/** A tile with what its particles need to know for one run of substeps. */
export interface PlacedTile extends Tile {
  origin: Vec3;
  near: WallPart[];
  /** Cells that anything can move during the run. */
  travel: number;
}

export function placeTile(tile: Tile, { dim }: ResolvedScene, walls: readonly Wall[], travel: number): PlacedTile {
  const side = blockSide(dim);
  const origin = mapAxes((axis) => (axis < dim ? side * keyAxis(tile.key, axis) : GRID_CELLS / 2));
  const center = mapAxes((axis) => origin[axis] + (axis < dim ? side - 0.5 : 0));
  return { ...tile, origin, travel, near: nearParts(walls, center, side * Math.sqrt(dim), travel) };
}

/** Moves particles' momentum to and from the grid: `scatter`, the fused step, and `gather`. */
export class Transfer {
  /** Whether a particle has come close to the speed limit. */
  speedWarning = false;
  private readonly particle = new Particle();
  /** Of that particle. */
  private material!: Material;
  private readonly stencil: Stencil;
  private readonly contact: Contact;
  private readonly tileNodes: Float64Array;
  private readonly tileSums: Float64Array;
  /** For each particle, 1 if it cannot touch a wall during this run. */
  private clear = new Uint8Array(0);
  private readonly step: Vec3 = [0.5, 0.5, 0.5];
  private readonly momentum: Vec3 = [0.5, 0.5, 0.5];
  private readonly stress = createMat3();
  private readonly affine = createMat3();

  constructor(
    private readonly scene: ResolvedScene,
    private readonly plan: FramePlan,
    private readonly particles: ParticleStore,
    private readonly grid: Grid,
    private readonly tally: Counts,
  ) {
    this.stencil = new Stencil(scene.dim);
    this.contact = new Contact(contactLaw(scene, plan), scene.cellSize, plan.speedLimit);
    this.tileNodes = new Float64Array(grid.tileLength);
    this.tileSums = new Float64Array(grid.tileLength);
  }

  /** Begins a run of substeps. */
  scatter(tile: PlacedTile): void {
    if (this.clear.length < this.particles.count) this.clear = new Uint8Array(this.particles.count);
    for (const index of tile.particles) {
      this.particles.load(index, this.particle, NO_STATE);
      this.clear[index] = Number(this.contact.staysClear(tile.near, this.particle.position, tile.travel));
      this.particles.loadMotion(index, this.particle);
      if (this.advance(tile, index, 0, true)) this.deposit(tile);
    }
    this.grid.flushTile(tile, this.tileSums, this.grid.sums);
  }

  fused(tile: PlacedTile): void {
    this.grid.loadTile(tile, this.tileNodes);
    for (const index of tile.particles) {
      if (this.advance(tile, index, this.plan.dt, true)) this.deposit(tile);
    }
    this.grid.flushTile(tile, this.tileSums, this.grid.sums);
  }

  /** Adds up how much of each node's space the particles fill, which only `gather` needs. */
  measureFill(tile: PlacedTile): void {
    for (const index of tile.particles) {
      if (this.particles.isRetired(index)) continue;
      this.particles.load(index, this.particle, NO_STATE);
      this.stencil.place(this.particle.position, tile.origin);
      this.stencil.scatterFill(this.tileSums, 1 / this.scene.particlesPerCell);
    }
    this.grid.flushTile(tile, this.tileSums, this.grid.nodes);
  }

  /** Ends a run of substeps that took `duration`. */
  gather(tile: PlacedTile, duration: number): void {
    const { particle, particles, scene } = this;
    this.grid.loadTile(tile, this.tileNodes);
    for (const index of tile.particles) {
      if (!this.advance(tile, index, this.plan.dt, false)) continue;
      const { material } = this;
      if (material.relaxation > 0) {
        const fill = this.stencil.gatherFill(this.tileNodes);
        const share = material.relaxation * duration;
        relaxState(particle, material.deforms, fill + wallShare(tile.near, particle.position, scene.dim), share);
        particles.save(index, particle, material);
      }
      particles.saveMotion(index, particle);
      if (particle.position.every(inReach)) continue;
      particles.retire(index);
      this.tally.escaped++;
    }
  }

  /** Gathers, moves and strains a particle by `dt`; with none, only finds its stress. False if it is retired. */
  private advance(tile: PlacedTile, index: number, dt: number, scatters: boolean): boolean {
    const { particle, particles, stress } = this;
    const { position, velocity, gradient } = particle;
    if (particles.isRetired(index)) return false;
    const material = (this.material = this.scene.materials[particles.rows[ROW * index + MATERIAL] | 0]);
    const travel = dt / this.scene.cellSize;
    particles.load(index, particle, material);
    if (dt > 0) {
      this.stencil.place(position, tile.origin);
      this.stencil.gather(this.tileNodes, this.scene.cellSize, velocity, gradient);
      this.limitSpeed(velocity);
    }
    if (this.clear[index]) {
      this.contact.release(particle);
      position[0] += travel * velocity[0];
      position[1] += travel * velocity[1];
      position[2] += travel * velocity[2];
    } else this.moveAmongWalls(tile, material, dt, scatters);
    material.update(material.parameters, particle, gradient, dt, stress);

    if (Number.isFinite(velocity[0] + velocity[1] + velocity[2] + sumOf(stress))) {
      if (dt > 0) particles.save(index, particle, material);
      else if (particle.grip[0] === BURIED) particles.bury(index);
      return true;
    }
    particles.retire(index);
    this.tally.nonFinite++;
    return false;
  }

  private moveAmongWalls(tile: PlacedTile, { density, deforms }: Material, dt: number, scatters: boolean): void {
    const { particle, step, contact } = this;
    const { position, velocity } = particle;
    const travel = dt / this.scene.cellSize;
    for (let axis = 0; axis < 3; axis++) step[axis] = travel * velocity[axis];
    contact.density = density;
    contact.mass = scatters ? density * this.scene.particleVolume : 0;
    contact.resolve(tile.near, particle, step, dt, !deforms);
    const farthest = this.plan.speedLimit * travel;
    for (let axis = 0; axis < 3; axis++) position[axis] += Math.min(Math.max(step[axis], -farthest), farthest);
  }

  private limitSpeed(velocity: Vec3): void {
    const { tally, plan } = this;
    const speed = Math.sqrt(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
    if (speed > SPEED_WARNING * plan.speedLimit) this.speedWarning = true;
    if (!(speed > plan.speedLimit)) return;
    vec3.scale(velocity, velocity, plan.speedLimit / speed);
    tally.clampedSpeeds++;
  }

  /** Scatters the particle's momentum with the impulses of its stress and of the walls over the next substep. */
  private deposit(tile: PlacedTile): void {
    const { particle, affine, stress, momentum } = this;
    const { cellSize } = this.scene;
    const { density } = this.material;
    const stressScale = (4 * this.plan.dt) / (density * cellSize);
    const { gradient } = particle;
    let { velocity } = particle;
    for (let i = 0; i < 9; i += 3) {
      affine[i] = cellSize * gradient[i] - stressScale * stress[i];
      affine[i + 1] = cellSize * gradient[i + 1] - stressScale * stress[i + 1];
      affine[i + 2] = cellSize * gradient[i + 2] - stressScale * stress[i + 2];
    }
    if (this.contact.touching) {
      const { moment, acceleration } = this.contact;
      for (let i = 0; i < 9; i++) affine[i] += 4 * this.plan.dt * moment[i];
      for (let axis = 0; axis < 3; axis++) momentum[axis] = velocity[axis] + this.plan.dt * acceleration[axis];
      velocity = momentum;
    }
    affine[8] *= this.scene.dim - 2;
    this.stencil.place(particle.position, tile.origin);
    this.stencil.scatter(this.tileSums, density, velocity, affine);
  }
}
