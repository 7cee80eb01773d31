// The three.js materials that Silt's meshes are drawn with.
import { color, mx_noise_float, positionWorld } from 'three/tsl';
import * as THREE from 'three/webgpu';

export const BALL = { center: [0.02, 0.2, -0.2] as THREE.Vector3Tuple, radius: 0.07 };

export const ballGeometry = () => new THREE.SphereGeometry(BALL.radius, 48, 24).rotateX(0.9).translate(...BALL.center);

function stripes() {
  const gores = [0, 1, 2, 3, 4, 5].flatMap((gore) => (gore % 2 ? [250, 248, 240, 255] : [60, 170, 70, 255]));
  const texture = new THREE.DataTexture(Uint8Array.from(gores), 6, 1);
  return Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, needsUpdate: true });
}

const sand = new THREE.MeshStandardNodeMaterial({ roughness: 1 });
sand.colorNode = color('#d4b27c').mul(mx_noise_float(positionWorld.mul(260)).mul(0.25).add(1));

export const LOOKS = {
  sand,
  water: new THREE.MeshPhysicalNodeMaterial({
    color: '#3f9fee',
    transmission: 0.55,
    ior: 1.33,
    thickness: 0.05,
    roughness: 0.1,
  }),
  ball: new THREE.MeshStandardNodeMaterial({ map: stripes(), roughness: 0.3 }),
};
