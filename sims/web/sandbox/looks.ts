// The meshes that follow Silt's particles, and the three.js materials that they are drawn with.
import type { Simulation } from 'silt-mpm';
import { SkinObject, SurfaceObject } from 'silt-mpm/three';
import { attribute, mx_noise_float, positionWorld, smoothstep } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { JELLY } from './level.ts';

function groundLook() {
  const grain = mx_noise_float(positionWorld.mul(22)).mul(0.5).add(1);
  const color = attribute<'vec3'>('color').mul(grain);
  const glow = smoothstep(500, 1100, attribute<'float'>('heat'));
  return new THREE.MeshStandardNodeMaterial({ colorNode: color, emissiveNode: color.mul(glow), roughness: 0.9 });
}

function jellyLook() {
  const gores = [0, 1, 2, 3, 4, 5].flatMap((gore) => (gore % 2 ? [255, 240, 245, 255] : [240, 60, 150, 255]));
  const map = Object.assign(new THREE.DataTexture(Uint8Array.from(gores), 6, 1), {
    colorSpace: THREE.SRGBColorSpace,
    needsUpdate: true,
  });
  return new THREE.MeshStandardNodeMaterial({ map, roughness: 0.25 });
}

export async function particleMeshes(renderer: THREE.WebGPURenderer, sim: Simulation) {
  const wet = new THREE.MeshStandardNodeMaterial({
    color: '#2a94ea',
    roughness: 0.15,
    transparent: true,
    opacity: 0.75,
  });
  const geometry = new THREE.SphereGeometry(JELLY.radius, 36, 18).rotateX(0.9).translate(...JELLY.center);
  const [water, ground, jelly] = await Promise.all([
    SurfaceObject.create(renderer, sim, { materials: ['water'], material: wet }),
    SurfaceObject.create(renderer, sim, { materials: ['lava', 'rock', 'sand'], material: groundLook() }),
    SkinObject.create(renderer, sim, { body: 'jelly', geometry, material: jellyLook() }),
  ]);
  water.receiveShadow = ground.receiveShadow = jelly.castShadow = true;
  return [water, ground, jelly];
}
