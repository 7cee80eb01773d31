// The chosen tool follows the pointer. While that is held down, the bucket tips or the spade goes into the sand.
import * as THREE from 'three/webgpu';
import { BUCKET, PIT } from './props.ts';

/** Metres and radians a second. A tool that jumped to the pointer would throw what it holds. */
const [SPEED, TURN] = [{ bucket: 0.5, spade: 1 }, 4];
const TIPPED = new THREE.Quaternion().setFromAxisAngle({ x: 0, y: 0, z: 1 }, -2.1);
const SAND = new THREE.Plane(new THREE.Vector3(0, 1, 0), -PIT.depth);

let pointer: THREE.Vector2 | undefined;
let held = false;
for (const name of ['pointermove', 'pointerdown', 'pointerup', 'pointerleave'] as const) {
  document.querySelector('canvas')!.addEventListener(name, ({ x, y, buttons }) => {
    pointer = new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
    held = buttons > 0 && name !== 'pointerleave';
  });
}

export function moveTools(camera: THREE.Camera, bucket: THREE.Object3D, spade: THREE.Object3D, dt: number): void {
  const chosen = new FormData(document.forms[0]).get('tool') as keyof typeof SPEED;
  bucket.quaternion.rotateTowards(held && chosen === 'bucket' ? TIPPED : new THREE.Quaternion(), TURN * dt);
  if (!pointer) return;
  const caster = new THREE.Raycaster();
  caster.setFromCamera(pointer, camera);
  const tool = { bucket, spade }[chosen];
  const reach = new THREE.Vector3(PIT.x, 1, PIT.z).subScalar(tool === bucket ? 1.4 * BUCKET.radius : 0.12);
  const goal = caster.ray.intersectPlane(SAND, new THREE.Vector3())?.clamp(reach.clone().negate(), reach);
  if (!goal) return;
  goal.y = tool === bucket ? bucket.position.y : held ? 0.14 : 0.34;
  tool.position.add(goal.sub(tool.position).clampLength(0, SPEED[chosen] * dt));
}
