import {
  attribute,
  cameraWorldMatrix,
  hash,
  modelWorldMatrix,
  modelWorldMatrixInverse,
  positionGeometry,
  select,
  uniformArray,
  varying,
  vec3,
  vec4,
} from 'three/tsl';
import { DoubleSide, MeshStandardNodeMaterial, Vector4, type Node } from 'three/webgpu';
import { FINISHES, GAMMA, GRAIN, hasColor, linearPalette, type Finish } from '../../appearance/colors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** In particle spacings. */
const RADIUS = 0.75;

/** Turns each square to face whichever camera draws it, a light's too, and shades it as a sphere. */
export function sphereMaterial(scene: ResolvedScene, hidesLiquids: boolean): MeshStandardNodeMaterial {
  const palette = [...linearPalette(scene.materials), []].map((entry) => new Vector4(...entry));
  const entry = uniformArray<'vec4'>(palette, 'vec4').element(attribute<'uint'>('particleMaterial', 'uint'));
  const is = (finish: Finish): Node<'bool'> => entry.w.equal(FINISHES.indexOf(finish));
  const random = (draw: number): Node<'float'> => hash(attribute<'uint'>('particleId', 'uint').mul(4).add(draw));
  const shift = vec3(random(1), random(2), random(3))
    .sub(0.5)
    .mul(select(is('grainy'), 2 * GRAIN.JITTER * scene.spacing, 0));
  const center = attribute<'vec4'>('particlePosition', 'vec4').xyz.add(shift);
  const radius = select(is('liquid'), hidesLiquids ? 0 : 1, 1).mul(RADIUS * scene.spacing);
  const toLocal = (seen: Node<'vec3'>): Node<'vec3'> =>
    modelWorldMatrixInverse.mul(cameraWorldMatrix.mul(vec4(seen, 0))).xyz.normalize();
  const corner = positionGeometry.xy;
  const normal = vec3(corner, corner.lengthSq().oneMinus().max(0).sqrt());
  const shade = select(is('grainy'), random(0).mul(GRAIN.SHADE_RANGE).add(GRAIN.MIN_SHADE), 1);
  const color = hasColor(scene.attributes) ? attribute<'vec3'>('color', 'vec3').clamp(1e-3, 1).pow(GAMMA) : entry.xyz;

  const material = new MeshStandardNodeMaterial({ shadowSide: DoubleSide });
  material.positionNode = center.add(toLocal(positionGeometry).mul(radius).mul(Math.SQRT2));
  material.maskNode = corner.lengthSq().lessThan(1);
  material.normalNode = normal;
  material.colorNode = varying(color.mul(shade));
  material.roughnessNode = varying(select(is('grainy'), 1, 0.35));
  // On the sphere, not the square, which its own shadow would cut in half.
  const onSphere = center.add(toLocal(normal).mul(1.5 * RADIUS * scene.spacing));
  material.receivedShadowPositionNode = modelWorldMatrix.mul(vec4(onSphere, 1)).xyz;
  return material;
}
