import { Mesh, MeshStandardNodeMaterial, type BufferGeometry, type Material } from 'three/webgpu';
import type { Simulation } from '../../simulation/gpu.ts';

/** A mesh whose vertices are on the GPU. It brings them up to date when it is drawn. */
export abstract class LiveMesh extends Mesh<BufferGeometry, Material | Material[]> {
  private simulation!: Simulation;
  private ownMaterial: Material | undefined;
  /** The simulated time and the origin of the last update, until the program next waits. Shadows and groups each draw it again. */
  private updatedAt: string | undefined;

  override onBeforeRender(): void {
    const { time, scene } = this.simulation.live;
    const now = `${time} ${scene.origin}`;
    if (this.updatedAt === now) return;
    this.updatedAt = now;
    queueMicrotask(() => (this.updatedAt = undefined));
    this.update();
  }

  /** Rays pass through, since the CPU has no positions. */
  override raycast(): void {}

  /** Frees what it made, and leaves its scene. The simulation lives on. */
  override dispose(): void {
    // Objects have none in older versions.
    super.dispose?.();
    this.removeFromParent();
    this.geometry.dispose();
    this.ownMaterial?.dispose();
  }

  /** @internal */
  protected follow(simulation: Simulation, material: Material | Material[] | undefined): this {
    this.simulation = simulation;
    this.material = material ?? (this.ownMaterial = new MeshStandardNodeMaterial());
    // Only the GPU knows where the vertices are.
    this.frustumCulled = false;
    return this;
  }

  /** @internal */
  protected abstract update(): void;
}
