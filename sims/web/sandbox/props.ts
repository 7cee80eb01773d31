// The meshes that are not particles.
import * as THREE from 'three/webgpu';
import { CRATE } from './crates.ts';
import { BANK, BANKS, END, FLAG, ROBOT, SIDE } from './level.ts';

function prop(geometry: THREE.BufferGeometry, color: string, x = 0, y = 0, z = 0) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardNodeMaterial({ color, roughness: 0.7 }));
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.position.set(x, y, z);
  return mesh;
}

const block = (color: string, [from, to]: number[], [left, right]: number[], top: number) =>
  prop(new THREE.BoxGeometry(to - from, 1, right - left), color, (from + to) / 2, top - 0.5, (left + right) / 2);

function tree(index: number) {
  const [height, side] = [0.55 + 0.2 * Math.sin(7 * index), index % 2 ? 1 : -1];
  const z = side * (SIDE + 0.95 + 0.6 * Math.sin(5 * index));
  const color = index % 3 ? '#2f7d4f' : '#4b9a52';
  return prop(new THREE.ConeGeometry(height / 3, height, 7), color, 0.3 * index - 0.5, BANK + 0.1 + height / 2, z);
}

export function scenery() {
  const [lane, grass, top] = [[-SIDE, SIDE], '#7fb85a', BANK + 0.1];
  return [
    block('#8a8170', [0, END], lane, 0),
    ...BANKS.map((span) => block('#cfc4ad', span, lane, BANK)),
    ...[block(grass, [-9, 0], lane, top), block(grass, [END, END + 9], lane, top)],
    ...[block(grass, [-9, END + 9], [-9, -SIDE], top), block(grass, [-9, END + 9], [SIDE, 9], top)],
    ...Array.from({ length: 42 }, (_, index) => tree(index)),
    block('#ffffff', [FLAG - 0.03, FLAG + 0.03], lane, BANK + 0.002),
    prop(new THREE.CylinderGeometry(0.012, 0.012, 0.8), '#ffffff', FLAG, top + 0.4, -SIDE - 0.03),
    prop(new THREE.BoxGeometry(0.01, 0.22, 0.36), '#f03c96', FLAG, top + 0.67, -SIDE + 0.15),
  ];
}

export const crate = () => prop(new THREE.BoxGeometry(CRATE, CRATE, CRATE), '#9a6234');

/** The nozzle and the beam lie along z, which is what `lookAt` turns. */
export function robotParts() {
  const { radius } = ROBOT;
  const rod = (width: number, length: number) =>
    new THREE.CylinderGeometry(width, width, length).rotateX(Math.PI / 2).translate(0, 0, length / 2);
  const nozzle = prop(rod(0.025, radius), '#39424e', 0, radius);
  const beam = prop(rod(0.012, 1), '#7dfff0', 0, radius);
  const float = prop(new THREE.TorusGeometry(radius, 0.022).rotateX(Math.PI / 2), '#39424e');
  const dome = prop(new THREE.SphereGeometry(0.045), '#39424e', 0, 0.9 * radius);
  const robot = prop(new THREE.SphereGeometry(radius), '#ffd23f').add(float, dome, nozzle, beam);
  return { robot, nozzle, beam };
}
