// The three.js scene of the README's picture of surfaces. shoot.ts gives it a checkpoint.
import { Simulation, type Scene } from 'silt-mpm';
import { SkinObject, SurfaceObject } from 'silt-mpm/three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import * as THREE from 'three/webgpu';

/** A pattern of `width` × `height` colours, repeated. */
function pattern(width: number, height: number, repeat: [number, number], colorAt: (x: number, y: number) => string) {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d')!;
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    context.fillStyle = colorAt(x, y);
    context.fillRect(x, y, 1, 1);
  }
  const map = new THREE.CanvasTexture(canvas, undefined, THREE.RepeatWrapping, THREE.RepeatWrapping);
  map.repeat.set(...repeat);
  return Object.assign(map, { colorSpace: THREE.SRGBColorSpace, anisotropy: 8 });
}

function tiles(width: number, height: number) {
  const colorAt = (x: number, y: number) =>
    x % 32 < 2 || y % 32 < 2 ? '#6f6a62' : x < 32 === y < 32 ? '#d9d5cb' : '#b5afa3';
  const map = pattern(64, 64, [width / 0.1, height / 0.1], colorAt);
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(width, height), new THREE.MeshStandardNodeMaterial({ map }));
  mesh.receiveShadow = true;
  return mesh;
}

async function shoot(input: Scene, checkpoint: number[]): Promise<void> {
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  const renderer = await new THREE.WebGPURenderer({ device, antialias: true }).init();
  renderer.setSize(innerWidth, innerHeight);
  Object.assign(renderer, { toneMapping: THREE.NeutralToneMapping }).shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const sim = await Simulation.create(device, input);
  await sim.restore(Uint8Array.from(checkpoint));

  const rubber = (map: THREE.Texture) => new THREE.MeshStandardNodeMaterial({ map, roughness: 0.3 });
  const gores = ['#e63329', '#fafafa', '#f7c531', '#fafafa', '#1f6fd6', '#fafafa'];
  const skins = await Promise.all([
    SkinObject.create(renderer, sim, {
      ...{ body: 'ball', geometry: new THREE.SphereGeometry(0.085, 96, 48).rotateX(0.8).translate(-0.2, 0.18, 0) },
      material: rubber(pattern(600, 1, [1, 1], (x) => gores[Math.floor(x / 100)])),
    }),
    SkinObject.create(renderer, sim, {
      ...{ body: 'knot', local: true, geometry: new THREE.TorusKnotGeometry(0.27, 0.085, 256, 32) },
      material: rubber(pattern(64, 64, [22, 1], (x, y) => ((x + y) % 64 < 32 ? '#2f9e55' : '#fdf6d8'))),
    }),
  ]);
  for (const skin of skins) skin.castShadow = skin.receiveShadow = true;
  const material = new THREE.MeshPhysicalNodeMaterial({
    ...{ color: '#7cc8f0', transmission: 0.85, roughness: 0.06, ior: 1.33, thickness: 0.04 },
    ...{ attenuationColor: '#3fb2e8', attenuationDistance: 0.12 },
  });
  const water = await SurfaceObject.create(renderer, sim, { materials: ['water'], material });

  const sun = new THREE.DirectionalLight('#fff3df', 2.2);
  sun.position.set(-0.9, 1.4, 0.5);
  sun.castShadow = true;
  Object.assign(sun.shadow, { normalBias: 0.004, radius: 3, mapSize: new THREE.Vector2(2048, 2048) });
  Object.assign(sun.shadow.camera, { left: -0.8, right: 0.8, top: 0.8, bottom: -0.8, far: 4 });
  const scene = new THREE.Scene().add(water, ...skins, sun, tiles(4, 4).rotateX(-Math.PI / 2));
  scene.add(tiles(4, 2).translateZ(-0.25));
  scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture;
  scene.environmentIntensity = 0.35;
  material.setValues({ envMap: scene.environment, envMapIntensity: 1 });
  const camera = new THREE.PerspectiveCamera(26, innerWidth / innerHeight, 0.1, 10);
  camera.position.set(0.2, 0.62, 1.05);
  camera.lookAt(0.01, 0.055, 0.02);
  await new Promise(requestAnimationFrame);
  renderer.render(scene, camera);
  await device.queue.onSubmittedWorkDone();
}

Object.assign(window, { shoot });
