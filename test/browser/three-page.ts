// Bundled and run in Chromium by three.long.test.ts, which drives it through `window.stage`.
import { Simulation } from 'silt-mpm';
import { ParticleObject, SkinObject, SurfaceObject } from 'silt-mpm/three';
import * as THREE from 'three/webgpu';

const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
const renderer = new THREE.WebGPURenderer({ device, antialias: true });
renderer.setSize(innerWidth, innerHeight);
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);

const sim = await Simulation.create(device, {
  dim: 3,
  cellSize: 0.1,
  gravity: [0, 0, 0],
  highAccuracy: false,
  materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', youngModulus: 1e4, color: '#e02020' } },
  bodies: [
    { material: 'water', shape: { type: 'sphere', center: [-0.5, 0.2, 0], radius: 0.3 }, velocity: [0, -2, 0] },
    { material: 'jelly', shape: { type: 'sphere', center: [0.5, -0.2, 0], radius: 0.3 }, velocity: [0, 2, 0] },
  ],
});
const particles = await ParticleObject.create(renderer, sim);
particles.castShadow = particles.receiveShadow = true;

// A white wall behind the particles, and a black screen that can be put before them.
const wall = new THREE.Mesh(new THREE.PlaneGeometry(9, 9).translate(0, 0, -0.6), new THREE.MeshStandardNodeMaterial());
wall.receiveShadow = true;
const screen = new THREE.Mesh(
  new THREE.PlaneGeometry(9, 9).translate(0, 0, 1),
  new THREE.MeshBasicNodeMaterial({ color: 0 }),
);
screen.visible = false;
const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-1, 1, 3);
sun.castShadow = true;
Object.assign(sun.shadow.camera, { left: -2, right: 2, top: 2, bottom: -2 });
const scene = new THREE.Scene().add(particles, wall, screen, sun, new THREE.AmbientLight(0xffffff, 0.8));
const camera = new THREE.PerspectiveCamera(30, innerWidth / innerHeight, 0.1, 20);
camera.position.z = 3;

/** The jelly's own mesh, with a texture that is red above and blue below. */
async function addSkin() {
  const map = new THREE.DataTexture(Uint8Array.of(0, 0, 255, 255, 255, 0, 0, 255), 1, 2);
  map.needsUpdate = true;
  const geometry = new THREE.SphereGeometry(0.3).translate(0.5, -0.2, 0);
  const skin = await SkinObject.create(renderer, sim, {
    body: 1,
    geometry,
    material: new THREE.MeshStandardNodeMaterial({ map }),
  });
  skin.castShadow = true;
  scene.add(skin);
}

const glass = new THREE.MeshPhysicalNodeMaterial({ transmission: 1, roughness: 0, ior: 1.33, thickness: 0 });
const fog = new THREE.Fog(0x00ff00, 10, 20);

/** The water as clear glass, alone before a wall that is red on the left. */
async function addSurface() {
  const surface = await SurfaceObject.create(renderer, sim, { materials: ['water'], material: glass });
  const paint = new THREE.MeshBasicNodeMaterial({ color: '#e02020' });
  const half = new THREE.Mesh(new THREE.PlaneGeometry(4, 4).translate(-2.7, 0, -0.5), paint);
  scene.children.find((child) => child instanceof SkinObject)?.dispose();
  scene.fog = fog;
  scene.add(Object.assign(surface, { name: 'water', castShadow: true }), half);
}

const stage = {
  ...{ addSurface, glass, fog, sun, water: () => scene.getObjectByName('water') as SurfaceObject },
  toneMapping: THREE.ReinhardToneMapping,
  ...{ sim, particles, screen, renderer, addSkin, revision: THREE.REVISION },
  async draw() {
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
    await device.queue.onSubmittedWorkDone();
  },
  onAnotherDevice: () => ParticleObject.create(new THREE.WebGPURenderer(), sim).catch((error) => error.message),
};
export type Stage = typeof stage;
Object.assign(window, { stage });
