import { Mesh, type InstancedBufferGeometry, type MeshStandardNodeMaterial, type WebGPURenderer } from 'three/webgpu';
import { checkKind, checkOptions } from '../../arguments.ts';
import { Renderer } from '../../render/gpu/renderer.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import { checkRenderer, particleGeometry } from './geometry.ts';
import { LIQUID_FORMAT, LiquidMesh } from './liquid.ts';
import { followOrigin } from './origin.ts';
import { sphereMaterial } from './spheres.ts';

/** The options of `ParticleObject.create`. */
export interface ParticleObjectOptions {
  /** Draws the fluids of a 3D scene as a surface, as it does by default. Without it, they are spheres too. */
  surface?: boolean;
  /** Positions count from `sim.origin`, which the object's matrix adds. That keeps them exact far from the world's origin. */
  relative?: boolean;
}

/** A simulation's live particles as an object in a three.js scene. Nothing passes through the CPU. */
export class ParticleObject extends Mesh<InstancedBufferGeometry, MeshStandardNodeMaterial> {
  private liquid: LiquidMesh | undefined;

  /** Makes an object that draws the particles of a simulation. */
  static async create(
    renderer: WebGPURenderer,
    simulation: Simulation,
    options: ParticleObjectOptions = {},
  ): Promise<ParticleObject> {
    checkKind('simulation', simulation, 'Simulation');
    checkOptions('options', options, { surface: 'boolean', relative: 'boolean' });
    const { surface = true, relative = false } = options;
    const { device, scene } = simulation.inspect();
    await checkRenderer(renderer, device);
    const hasLiquid = surface && scene.dim === 3 && scene.materials.some(({ deforms }) => !deforms);
    const view = await simulation.view({ relative });
    const object = new ParticleObject(
      particleGeometry(renderer, view, scene.attributes),
      sphereMaterial(scene, hasLiquid),
    );
    // Only the GPU knows where the particles are.
    object.frustumCulled = false;
    if (relative) followOrigin(object, view.from);
    if (hasLiquid) {
      const own = await Renderer.ofView(simulation, { format: LIQUID_FORMAT }, relative);
      object.liquid = new LiquidMesh(device, own, view.from);
      object.add(object.liquid);
    }
    return object;
  }

  /** Rays pass through, since the CPU has no positions. */
  override raycast(): void {}

  /** Frees what it made, and leaves its scene. The simulation lives on. */
  override dispose(): void {
    // Objects have none in older versions.
    super.dispose?.();
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
    this.liquid?.free();
  }
}
