import { positionGeometry, screenUV, texture, uniform, vec4 } from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  ExternalTexture,
  FloatType,
  Matrix4,
  Mesh,
  NearestFilter,
  NodeMaterial,
  OneFactor,
  PlaneGeometry,
  Vector2,
  type Camera,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3 } from '../../math/vectors.ts';
import { TextureUsage } from '../../render/gpu/layers.ts';
import type { Renderer } from '../../render/gpu/renderer.ts';

export const LIQUID_FORMAT = 'rgba16float';

function external(source?: GPUTexture): ExternalTexture {
  const image = { width: source?.width, height: source?.height };
  const sampling = { type: FloatType, minFilter: NearestFilter, magFilter: NearestFilter, generateMipmaps: false };
  // Older versions bind only a data texture as floats that cannot be filtered.
  return Object.assign(new ExternalTexture(source), { image, ...sampling, isDataTexture: true });
}

/** Covers the screen with the liquid as Silt's renderer draws it, tested against the depth of three's scene. */
export class LiquidMesh extends Mesh<PlaneGeometry, NodeMaterial> {
  private readonly color = texture(external(), screenUV);
  private readonly depth = texture(external(), screenUV);
  private readonly projection = uniform(new Matrix4());
  private target: GPUTexture | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly renderer: Renderer,
    /** The point of the simulation's world that the object's own coordinates count from. */
    private readonly from: () => Vec3,
  ) {
    super(new PlaneGeometry(2, 2), new NodeMaterial());
    const { material } = this;
    const clip = this.projection.mul(vec4(0, 0, this.depth.r.negate(), 1));
    material.vertexNode = vec4(positionGeometry.xy, 0.5, 1);
    material.depthNode = clip.z.div(clip.w);
    material.maskNode = this.color.a.greaterThan(0);
    material.outputNode = this.color;
    material.setValues({
      transparent: true,
      blending: CustomBlending,
      blendSrc: OneFactor,
      side: DoubleSide,
      forceSinglePass: true,
    });
    this.frustumCulled = false;
  }

  /** three has not yet submitted the pass that it is recording, so this runs on the GPU before it. */
  override onBeforeRender(renderer: unknown, _scene: unknown, camera: Camera): void {
    const three = renderer as WebGPURenderer;
    const { width, height } = three.getRenderTarget() ?? three.getDrawingBufferSize(new Vector2());
    if (this.target?.width !== width || this.target.height !== height) {
      this.target?.destroy();
      const usage = TextureUsage.RENDER_ATTACHMENT | TextureUsage.TEXTURE_BINDING;
      this.target = this.device.createTexture({ label: 'liquid', format: LIQUID_FORMAT, size: [width, height], usage });
    }
    // Silt's view must keep lengths, so the object's scale goes into the projection.
    const size = this.matrixWorld.getMaxScaleOnAxis();
    const scale = new Matrix4().makeScale(size, size, size);
    const projection = this.projection.value.multiplyMatrices(camera.projectionMatrix, scale).elements;
    const toObject = new Matrix4().makeTranslation(...this.from()).invert();
    const view = scale
      .invert()
      .multiply(camera.matrixWorldInverse)
      .multiply(this.matrixWorld)
      .multiply(toObject).elements;

    const encoder = this.device.createCommandEncoder();
    const style = { backdrop: false, colliders: false, liquidOnly: true };
    this.renderer.draw(encoder, { target: this.target, camera: { view, projection }, ...style });
    this.device.queue.submit([encoder.finish()]);
    const layers = [
      [this.color, this.target],
      [this.depth, this.renderer.layers!.textures.liquid_depth],
    ] as const;
    for (const [node, source] of layers) {
      if ((node.value as ExternalTexture).sourceTexture === source) continue;
      node.value.dispose();
      node.value = external(source);
    }
  }

  override raycast(): void {}

  free(): void {
    for (const owned of [this.geometry, this.material, this.color.value, this.depth.value]) owned.dispose();
    this.renderer.destroy();
    this.target?.destroy();
  }
}
