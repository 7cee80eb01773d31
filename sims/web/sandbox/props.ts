// All that is not particles: the three.js scene, and Rapier's bodies.
import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three/webgpu';

/** Half its length and width, and the depth of its sand, in metres. */
export const PIT = { x: 0.6, z: 0.36, depth: 0.12 };
export const BUCKET = { radius: 0.14, height: 0.24, thickness: 0.012 };

function prop(geometry: THREE.BufferGeometry, color: string, x = 0, y = 0, z = 0) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardNodeMaterial({ color, roughness: 0.6 }));
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.position.set(x, y, z);
  return mesh;
}

function bucketMesh() {
  const { radius, height, thickness } = BUCKET;
  const [top, inner] = [height / 2, radius - thickness];
  const radii = [0, radius, radius, radius, inner, inner, inner, 0];
  const heights = [-top, -top, -top, top, top, thickness - top, thickness - top, thickness - top];
  const profile = radii.map((away, at) => new THREE.Vector2(away, heights[at]));
  return prop(new THREE.LatheGeometry(profile, 48), '#d8352a', -0.3, 0.42, -0.1);
}

export function buildProps(world: RAPIER.World) {
  const box = (kind: RAPIER.RigidBodyDesc, color: string, size: THREE.Vector3Tuple, place: THREE.Vector3Tuple) => {
    const body = world.createRigidBody(kind.setTranslation(...place));
    world.createCollider(RAPIER.ColliderDesc.cuboid(size[0] / 2, size[1] / 2, size[2] / 2).setDensity(400), body);
    return { body, mesh: prop(new THREE.BoxGeometry(...size), color, ...place) };
  };
  const crates = [-1, 0, 1].map((side) =>
    box(RAPIER.RigidBodyDesc.dynamic(), '#7a4a24', [0.1, 0.1, 0.1], [0.36 + 0.06 * side, side ? 0.18 : 0.285, -0.2]),
  );
  const spade = box(RAPIER.RigidBodyDesc.kinematicPositionBased(), '#4c5661', [0.025, 0.2, 0.2], [0.4, 0.34, 0.16]);
  spade.mesh.add(prop(new THREE.CylinderGeometry(0.012, 0.012, 0.3), '#2f9e55', 0, 0.25));
  const bucket = bucketMesh();

  const boards = [-1, 1].flatMap((side) => [
    prop(new THREE.BoxGeometry(2 * PIT.x + 0.08, 0.16, 0.04), '#a9794a', 0, 0.08, side * (PIT.z + 0.02)),
    prop(new THREE.BoxGeometry(0.04, 0.16, 2 * PIT.z), '#a9794a', side * (PIT.x + 0.02), 0.08),
  ]);
  const ground = prop(new THREE.PlaneGeometry(30, 30).rotateX(-Math.PI / 2), '#d9dcd6');
  const sun = new THREE.DirectionalLight('#fff4e0', 2.4);
  sun.position.set(-1.2, 2.2, 1);
  sun.castShadow = true;
  Object.assign(sun.shadow, { normalBias: 0.008, mapSize: new THREE.Vector2(1024, 1024) });
  Object.assign(sun.shadow.camera, { left: -1, right: 1, top: 1, bottom: -1, far: 5 });
  const bodies = [...crates, spade];
  const scene = new THREE.Scene().add(ground, bucket, sun, new THREE.HemisphereLight('#dfeaff', '#8a7a66', 1.1));
  scene.add(...boards, ...bodies.map(({ mesh }) => mesh));

  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 30);
  camera.position.set(0, 1.4, 1.5);
  camera.lookAt(0, 0.2, 0);
  return { scene, camera, bucket, spade, bodies };
}
