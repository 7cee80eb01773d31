// Draws the game with three.js.
import * as THREE from 'three/webgpu';
import type { Game } from './game.ts';
import { particleMeshes } from './looks.ts';
import { crate, robotParts, scenery } from './props.ts';
import { jetTo } from './robot.ts';
import type { Controls } from './state.ts';

const SKY = '#bfe0f2';

export async function createView(device: GPUDevice, canvas: HTMLCanvasElement, { sim, state, crates, latest }: Game) {
  const renderer = new THREE.WebGPURenderer({ device, canvas, antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.setClearColor(SKY);
  const sun = new THREE.DirectionalLight('#fff4e0', 2.2);
  sun.castShadow = true;
  Object.assign(sun.shadow, { normalBias: 0.015, mapSize: new THREE.Vector2(1024, 1024) });
  Object.assign(sun.shadow.camera, { left: -3, right: 3, top: 3, bottom: -3, far: 10 });
  const { robot, nozzle, beam } = robotParts();
  const boxes = crates.bodies.map(crate);
  const scene = new THREE.Scene().add(sun, sun.target, new THREE.HemisphereLight('#dfeaff', '#8a7a66', 1.3));
  scene.add(robot, ...boxes, ...scenery(), ...(await particleMeshes(renderer, sim)));
  // It hides the stretches that are put away.
  scene.fog = new THREE.Fog(SKY, 3.4, 4.6);

  const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 6);
  function fit(): void {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    // A narrow screen still shows the lane's whole width.
    camera.zoom = Math.min(1, camera.aspect / 0.62);
    camera.updateProjectionMatrix();
  }
  addEventListener('resize', fit);
  fit();

  let focus = state.robot.x;
  function draw({ target }: Controls, dt: number): void {
    const { jelly, shot } = latest();
    // The camera leans toward the jelly.
    const lean = THREE.MathUtils.clamp(jelly.position[0] - state.robot.x, -0.8, 0.6) / 2;
    focus = THREE.MathUtils.damp(focus, state.robot.x + lean, 6, dt);
    camera.position.set(focus - 1.35, 1.95, 0);
    camera.lookAt(focus + 0.45, 0.15, 0);
    sun.target.position.set(focus + 1, 0, 0);
    sun.position.set(focus, 4, 2);

    robot.position.copy(state.robot);
    nozzle.lookAt(jetTo(state.robot, target).tip);
    beam.visible = !!shot.end && state.seconds < shot.time + 0.2;
    if (shot.end) {
      beam.lookAt(shot.end);
      beam.scale.z = shot.end.distanceTo(beam.getWorldPosition(new THREE.Vector3()));
    }
    for (const [index, body] of crates.bodies.entries()) {
      boxes[index].position.copy(body.translation());
      boxes[index].quaternion.copy(body.rotation());
    }
    renderer.render(scene, camera);
  }
  return { camera, draw };
}
