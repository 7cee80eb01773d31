// Bundled and run in Chromium by three.long.test.ts: coloured material 10 km from the world's origin.
import { Simulation } from 'silt-mpm';
import { ParticleObject, SkinObject, SurfaceObject } from 'silt-mpm/three';
import { diffuseColor } from 'three/tsl';
import * as THREE from 'three/webgpu';

const FAR = 1e4;

const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
const renderer = new THREE.WebGPURenderer({ device });
renderer.setSize(innerWidth, innerHeight);
renderer.highPrecision = true;
document.body.append(renderer.domElement);

/** The whole scene is under 2 mm across, where float32 has steps of 1 mm. */
const ball = (x: number) => ({
  type: 'sphere' as const,
  center: [x, 0, 0],
  radius: 3e-4,
  pose: { position: [FAR, 0, 0] },
});
const sim = await Simulation.create(device, {
  ...{ dim: 3, cellSize: 1e-4, gravity: [0, 0, 0], highAccuracy: false, attributes: { color: [0.9, 0.1, 0.1] } },
  materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', youngModulus: 1, color: '#00ff00' } },
  bodies: [
    { material: 'jelly', shape: ball(4e-4), attributes: { color: [0.1, 0.2, 0.9] } },
    { material: 'water', shape: ball(-4e-4) },
  ],
});
const geometry = new THREE.SphereGeometry(3e-4).translate(4e-4, 0, 0);
const material = new THREE.MeshBasicNodeMaterial({ color: '#2030e0' });
const objects = {
  particles: await ParticleObject.create(renderer, sim, { relative: true }),
  surface: await SurfaceObject.create(renderer, sim, { relative: true }),
  skin: await SkinObject.create(renderer, sim, { body: 0, local: true, relative: true, geometry, material }),
};
// Their colours alone, with no sheen.
for (const object of [objects.particles, objects.surface]) Object.assign(object.material, { outputNode: diffuseColor });
const camera = new THREE.PerspectiveCamera(30, innerWidth / innerHeight, 1e-4, 0.02);
camera.position.set(FAR, 0, 3e-3);
const scene = new THREE.Scene().add(...Object.values(objects));

const far = {
  sim,
  async draw(shown: keyof typeof objects) {
    for (const [name, object] of Object.entries(objects)) object.visible = name === shown;
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
    await device.queue.onSubmittedWorkDone();
  },
};
export type Far = typeof far;
Object.assign(window, { far });
