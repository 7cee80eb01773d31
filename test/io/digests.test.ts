// A checkpoint holds a digest of its scene's vertices, so these files must give the same bits for good.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { parseMesh } from '../../src/io/read/mesh.ts';
import { file } from './files.ts';
import { binaryStl, CORNERS, glb, OBJ, TEXT_PLY, TEXT_STL } from './meshes.ts';

const inexact = (text: string) =>
  text.replace(
    /^(v | +vertex |)([01]) ([01]) ([01])$/gm,
    (_, start, x, y, z) => `${start}-${x}.0 ${y}.1 7${z}.123456789`,
  );

/** A turn about the axis `u`, in float32 as exporters have it, and then a stretch along x and a shift. */
function matrix(u: number[], angle: number, stretch: number) {
  const [x, y, z] = u.map((part) => part / Math.hypot(...u));
  const [c, s] = [Math.fround(Math.cos(angle)), Math.fround(Math.sin(angle))];
  const t = 1 - c;
  return [
    ...[t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0].map((part) => stretch * part),
    ...[t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0],
    ...[t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0],
    ...[0.1, 0.2, 0.3, 1],
  ].map(Math.fround);
}

const NODES = [
  { mesh: 0, children: [1, 3, 4], translation: [0.1, -0.2, 3], rotation: [0.1, 0.5, 0.5, 0.7], scale: [1, 2, -0.3] },
  { mesh: 0, children: [2], matrix: matrix([1, 2, 3], 0.4, 1.7) },
  { mesh: 0, matrix: matrix([3, 2, 1], 3, -0.6) },
  { mesh: 0, matrix: matrix([1, 3, 2], 3, 1) },
  { mesh: 0, matrix: matrix([2, 1, 3], 3, 2) },
];
const primitive = { attributes: { POSITION: 0 }, indices: 1 };

const instanced = glb(
  {
    extensionsUsed: ['EXT_mesh_gpu_instancing'],
    meshes: [{ primitives: [primitive, { ...primitive, mode: 5 }, { ...primitive, mode: 6 }] }],
    nodes: [{ mesh: 0, scale: [0.3, 1, 1], extensions: { EXT_mesh_gpu_instancing: { attributes: { ROTATION: 2 } } } }],
  },
  [[Float32Array.of(0.1, 0.5, 0.5, 0.7, 0.6, 0, 0, 0.8), 4]],
);

const inBindPose = glb(
  {
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0, skin: 0 }, { translation: [0.1, 0, 0] }],
    skins: [{ joints: [1], inverseBindMatrices: 4 }],
    meshes: [{ primitives: [{ ...primitive, attributes: { POSITION: 0, JOINTS_0: 2, WEIGHTS_0: 3 } }] }],
  },
  [
    [new Uint8Array(32), 4],
    [Float32Array.from(CORNERS.flatMap(() => [1, 0, 0, 0])), 4],
    [Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.1, 0, 0, 1), 16],
  ],
);

test.each([
  ['text.obj', '4abd922b7c582529', inexact(OBJ)],
  ['text.stl', '3e493528e5bf7cbf', inexact(TEXT_STL)],
  ['binary.stl', '107a2b5f4ad0fc95', binaryStl('cube')],
  ['text.ply', 'd5bd8e18f1246ec1', inexact(TEXT_PLY)],
  ['nodes.glb', '5fadf964c57aabd0', glb({ nodes: NODES })],
  ['instanced.glb', '426d0101340af4ed', instanced],
  ['bind-pose.glb', '33e83b6343ae702e', inBindPose],
])('%s gives %s', async (name, digest, content) => {
  const { vertices, indices } = await parseMesh(file(name, content));
  expect(createHash('sha256').update(vertices).update(indices).digest('hex').slice(0, 16)).toBe(digest);
});
