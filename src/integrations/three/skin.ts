import { BufferAttribute, type BufferGeometry, type Material, type WebGPURenderer } from 'three/webgpu';
import { checkArgument, checkKind, checkOptions } from '../../arguments.ts';
import type { Simulation } from '../../simulation/gpu.ts';
import type { SkinOptions } from '../../surface/skin/options.ts';
import { Skin } from '../../surface/skin/skin.ts';
import { checkRenderer, lender } from './geometry.ts';
import { LiveMesh } from './live-mesh.ts';
import { followOrigin } from './origin.ts';

/** The options of `SkinObject.create`. */
export interface SkinObjectOptions extends Pick<SkinOptions, 'body' | 'local' | 'relative'> {
  /** Where the scene draws the body, unless it is `local`. It is copied, with its UVs, colours and groups. */
  geometry: BufferGeometry;
  /** Any that `WebGPURenderer` draws. It stays yours to dispose of. */
  material?: Material | Material[];
}

/** Through `getComponent`, since a loader's attributes may be interleaved or quantized. */
function vectorsOf(geometry: BufferGeometry, name: string, dim: number): Float64Array | undefined {
  const attribute = geometry.attributes[name] as BufferAttribute | undefined;
  const component = (_: number, at: number): number => attribute!.getComponent(Math.floor(at / dim), at % dim);
  return attribute && new Float64Array(dim * attribute.count).map(component);
}

/** Your own mesh, which follows a solid body. It updates itself when it is drawn, and nothing passes through the CPU. */
export class SkinObject extends LiveMesh {
  /** Its vertices, to read or to use elsewhere. */
  skin!: Skin;

  /** Makes a mesh that follows a solid body. */
  static async create(
    renderer: WebGPURenderer,
    simulation: Simulation,
    options: SkinObjectOptions,
  ): Promise<SkinObject> {
    checkKind('simulation', simulation, 'Simulation');
    checkOptions('options', options, {
      body: 'any',
      local: 'boolean',
      relative: 'boolean',
      geometry: 'any',
      material: 'any',
    });
    const { body, local, relative, geometry: given, material } = options;
    const hasPositions = given?.isBufferGeometry && given.hasAttribute('position');
    checkArgument(hasPositions, 'options.geometry', 'a BufferGeometry with positions', given);
    const areMaterials = material === undefined || [material].flat().every((each) => each?.isMaterial);
    checkArgument(areMaterials, 'options.material', 'a material or an array of them', material);
    const { device, scene } = simulation.inspect();
    const geometry = given.clone();
    await checkRenderer(renderer, device);
    if (!geometry.hasAttribute('normal')) geometry.computeVertexNormals();
    const [vertices, normals] = ['position', 'normal'].map((name) => vectorsOf(geometry, name, scene.dim));
    const skin = await Skin.create(simulation, { body, local, relative, vertices, normals });

    const lend = lender(renderer, geometry);
    const { buffers } = skin;
    // A flat body keeps facing the way that it did.
    const lent = {
      position: buffers.positions,
      velocity: buffers.velocities,
      ...(scene.dim === 3 && { normal: buffers.normals }),
    };
    // three takes the count from it, and never its numbers.
    const unused = new Float32Array(4 * skin.count);
    for (const [name, buffer] of Object.entries(lent))
      geometry.setAttribute(name, lend(new BufferAttribute(unused, 4), buffer));
    // These are of the rest pose. Without tangents, three finds them from the UVs as it draws.
    geometry.deleteAttribute('tangent');
    [geometry.morphAttributes, geometry.boundingBox, geometry.boundingSphere] = [{}, null, null];

    const object = Object.assign(new SkinObject(geometry), { skin });
    if (relative) followOrigin(object, () => skin.from);
    return object.follow(simulation, material);
  }

  override dispose(): void {
    super.dispose();
    this.skin.destroy();
  }

  /** @internal */
  protected update(): void {
    this.skin.submit();
  }
}
