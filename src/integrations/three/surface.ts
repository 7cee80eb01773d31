import type { Material, WebGPURenderer } from 'three/webgpu';
import { GAMMA, hasColor } from '../../appearance/colors.ts';
import { checkArgument, checkKind, checkOptions } from '../../arguments.ts';
import { SiltError } from '../../errors.ts';
import type { UserAttribute } from '../../scene/attributes.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import { CONSOLE } from '../../simulation/observer.ts';
import type { SurfaceBuffers } from '../../surface/gpu/storage.ts';
import type { SurfaceOptions } from '../../surface/settings.ts';
import { Surface } from '../../surface/surface.ts';
import { checkRenderer, surfaceGeometry } from './geometry.ts';
import { LiveMesh } from './live-mesh.ts';
import { followOrigin } from './origin.ts';

/** The options of `SurfaceObject.create`. */
export interface SurfaceObjectOptions extends SurfaceOptions {
  /** Any that `WebGPURenderer` draws. It stays yours to dispose of. */
  material?: Material;
}

/** The surface of some materials. It is built anew when it is drawn, and nothing passes through the CPU. */
export class SurfaceObject extends LiveMesh {
  /** Its mesh, to read or to use elsewhere. */
  surface!: Surface;
  private renderer!: WebGPURenderer;
  private drawn!: SurfaceBuffers;
  private carried!: readonly UserAttribute[];
  private watching = false;
  private warned = false;

  /** Makes a mesh of the surface around the particles. */
  static async create(
    renderer: WebGPURenderer,
    simulation: Simulation,
    options: SurfaceObjectOptions = {},
  ): Promise<SurfaceObject> {
    checkKind('simulation', simulation, 'Simulation');
    checkOptions('options', options, {
      materials: 'any',
      resolution: 'any',
      smoothing: 'any',
      relative: 'any',
      material: 'any',
    });
    const { material, ...others } = options;
    const { device, scene } = simulation.inspect();
    checkArgument(material === undefined || material?.isMaterial, 'options.material', 'a three.js material', material);
    if (scene.dim === 2) {
      throw new SiltError('unsupported', 'The surface of a 2D scene is segments, not a mesh. Use a ParticleObject.');
    }
    const surface = await Surface.withLinearColors(simulation, others, GAMMA);
    await checkRenderer(renderer, device).catch((error) => {
      surface.destroy();
      throw error;
    });
    const object = new SurfaceObject(surfaceGeometry(renderer, surface.buffers, scene.attributes));
    [object.surface, object.renderer, object.drawn] = [surface, renderer, surface.buffers];
    object.carried = scene.attributes;
    object.follow(simulation, material);
    if (others.relative) followOrigin(object, () => surface.from);
    if (!material) (object.material as Material).vertexColors = hasColor(scene.attributes);
    return object;
  }

  override dispose(): void {
    super.dispose();
    this.surface.destroy();
  }

  /** @internal */
  protected update(): void {
    this.surface.submit();
    if (!this.watching) void this.watch();
  }

  /** Lets the buffers grow, and takes the new ones between two pictures. No frame waits for it. */
  private async watch(): Promise<void> {
    const { surface } = this;
    this.watching = true;
    try {
      await surface.stats();
      if (surface.buffers === this.drawn) return;
      this.geometry.dispose();
      this.geometry = surfaceGeometry(this.renderer, (this.drawn = surface.buffers), this.carried);
    } catch (error) {
      const ended = error instanceof SiltError && (error.code === 'destroyed' || error.code === 'device-lost');
      if (!ended && !this.warned) CONSOLE.warn((error as Error).message);
      this.warned = true;
    } finally {
      this.watching = false;
    }
  }
}
