// three.js draws, Rapier has the crates and the spade, and Silt has the sand, water and ball: npx vite sims/web/sandbox
import RAPIER from '@dimforge/rapier3d-compat';
import { Simulation } from 'silt-mpm';
import { RapierCoupling } from 'silt-mpm/rapier';
import { SkinObject, SurfaceObject } from 'silt-mpm/three';
import * as THREE from 'three/webgpu';
import { BALL, ballGeometry, LOOKS } from './looks.ts';
import { BUCKET, buildProps, PIT } from './props.ts';
import { moveTools } from './tools.ts';

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error((document.body.textContent = 'This browser has no WebGPU.'));
const device = await adapter.requestDevice();
const renderer = new THREE.WebGPURenderer({ device, canvas: document.querySelector('canvas')!, antialias: true });
renderer.shadowMap.enabled = true;
await RAPIER.init();
const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const { scene, camera, bucket, spade, bodies } = buildProps(world);

const { radius, height, thickness } = BUCKET;
const center = bucket.position.toArray();
const sim = await Simulation.create(device, {
  dim: 3,
  cellSize: Number(new URLSearchParams(location.search).get('cell') ?? 0.02),
  realTime: true,
  maxSpeed: 5,
  maxFrameTime: 1 / 20,
  materials: {
    sand: { type: 'sand' },
    water: { type: 'fluid' },
    rubber: { type: 'elastic', youngModulus: 2e4, density: 500 },
  },
  bodies: [
    { material: 'sand', shape: { type: 'box', min: [-PIT.x, 0, -PIT.z], max: [PIT.x, PIT.depth, PIT.z] } },
    { material: 'water', shape: { type: 'cylinder', center, radius: radius - thickness, height: 0.75 * height } },
    { name: 'ball', material: 'rubber', shape: { type: 'sphere', ...BALL } },
  ],
  colliders: [
    { shape: { type: 'box', min: [-PIT.x, 0, -PIT.z], max: [PIT.x, 1.2, PIT.z] }, container: true, friction: 0.6 },
    { name: 'bucket', shape: { type: 'cylinder', center, ...BUCKET } },
  ],
});
// From here on, each engine has the other's colliders. With a delay, no frame waits for its own readback.
const coupling = await RapierCoupling.create(sim, { rapier: RAPIER, world, delay: 3 });
// Ordinary meshes, which follow the particles by themselves.
const meshes = await Promise.all([
  SurfaceObject.create(renderer, sim, { materials: ['sand'], smoothing: 0.5, material: LOOKS.sand }),
  SurfaceObject.create(renderer, sim, { materials: ['water'], material: LOOKS.water }),
  SkinObject.create(renderer, sim, { body: 'ball', geometry: ballGeometry(), material: LOOKS.ball }),
]);
for (const mesh of meshes)
  scene.add(Object.assign(mesh, { castShadow: mesh.material !== LOOKS.water, receiveShadow: true }));

function fit(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', fit);
fit();

async function frame(dt: number): Promise<void> {
  moveTools(camera, bucket, spade.mesh, dt);
  sim.moveCollider('bucket', { position: bucket.position.toArray(), rotation: bucket.quaternion.toArray() });
  spade.body.setNextKinematicTranslation(spade.mesh.position);

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  coupling.record(pass, dt);
  pass.end();
  device.queue.submit([encoder.finish()]);
  await coupling.finish();

  for (const { body, mesh } of bodies) {
    mesh.position.copy(body.translation());
    mesh.quaternion.copy(body.rotation());
  }
  renderer.render(scene, camera);
}

let last: number | undefined;
requestAnimationFrame(async function loop(now) {
  await frame(Math.min((now - (last ?? now)) / 1000, 1 / 20));
  last = now;
  requestAnimationFrame(loop);
});
