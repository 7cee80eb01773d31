import { writeFileSync } from 'node:fs';
import { loadScene } from 'silt-mpm/node';
import { expect, test } from 'vitest';
import { useScratchFolder } from '../cli/harness.ts';
import { near } from '../solver/scenes.ts';
import { CORNERS, glb, OBJ } from './meshes.ts';

useScratchFolder();

async function shapeOf(shape, fields = {}) {
  writeFileSync(
    'scene.json',
    JSON.stringify({ dim: 3, cellSize: 0.1, ...fields, colliders: [{ shape: { type: 'mesh', ...shape } }] }),
  );
  return (await loadScene('scene.json')).colliders[0].shape;
}

/** The cube's last corner, (1, 1, 1), in each frame. */
const pathOf = ({ vertices, frames }) => [vertices, ...frames].map((points) => [...points.subarray(-3)]);

/** Accessor 2 holds the times 0 and 1, accessor 3 the values, and `more` follow. */
function writeModel(path, values, width, { interpolation, node = 0, changes = {}, more = [] } = {}) {
  const animation = {
    name: 'wave',
    channels: [{ sampler: 0, target: { node, path } }],
    samplers: [{ input: 2, output: 3, interpolation }],
  };
  const extras = [[Float32Array.of(0, 1), 1], [Float32Array.from(values), width], ...more];
  writeFileSync('model.glb', glb({ animations: [animation], ...changes }, extras));
}

const PLAYED = { file: 'model.glb', animation: true, fps: 4 };

test.each([
  ['LINEAR', [0, 0, 0, 4, 0, 0], [1, 2, 3, 4, 5]],
  ['STEP', [0, 0, 0, 4, 0, 0], [1, 1, 1, 1, 5]],
  // x = 4 t², which leaves with no slope and arrives with one of 8.
  ['CUBICSPLINE', [9, 9, 9, 0, 0, 0, 0, 0, 0, 8, 0, 0, 4, 0, 0, 9, 9, 9], [1, 1.25, 2, 3.25, 5]],
])('a node moves as its %s keys say', async (interpolation, values, expected) => {
  writeModel('translation', values, 3, { interpolation });
  expect(pathOf(await shapeOf(PLAYED))).toEqual(expected.map((x) => near([x, 1, 1], 6)));
});

test('a skin follows its joint round an arc, upright with z up, and a loop leaves out the last frame', async () => {
  const attributes = { POSITION: 0, JOINTS_0: 4, WEIGHTS_0: 5 };
  const changes = {
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0, skin: 0 }, {}],
    skins: [{ joints: [1] }],
    meshes: [{ primitives: [{ attributes, indices: 1 }] }],
  };
  const more = [
    [new Uint8Array(32), 4],
    [Float32Array.from(CORNERS.flatMap(() => [1, 0, 0, 0])), 4],
  ];
  writeModel('rotation', [0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2], 4, { node: 1, changes, more });
  const shape = await shapeOf({ ...PLAYED, animation: 'wave', loop: true }, { up: 'z' });
  const angles = [2, 3, 4, 5].map((eighths) => (eighths * Math.PI) / 8);
  expect(pathOf(shape)).toEqual(
    angles.map((angle) => near([Math.SQRT2 * Math.cos(angle), -1, Math.SQRT2 * Math.sin(angle)], 5)),
  );
  expect(shape).toMatchObject({ fps: 4, loop: true });
});

test('a morph target follows its weight', async () => {
  const changes = {
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1, targets: [{ POSITION: 0 }] }] }],
  };
  writeModel('weights', [0, 2], 1, { changes });
  expect(pathOf(await shapeOf(PLAYED)).map(([x]) => x)).toEqual([1, 1.5, 2, 2.5, 3]);
});

test('a series is read in the order of its numbers, and its faults are named', async () => {
  const write = (name, size, more = '') =>
    writeFileSync(name, OBJ.replace(/^v .*/gm, (line) => line.replaceAll('1', size)) + more);
  for (const number of [9, 10, 11]) write(`gate.${number}.obj`, number);
  const series = { file: 'gate.###.obj', animation: true };
  expect(pathOf(await shapeOf(series)).map(([x]) => x)).toEqual([9, 10, 11]);
  write('gate.13.obj', 13);
  await expect(shapeOf(series)).rejects.toThrow('gate.13.obj follows gate.11.obj');
  write('gate.12.obj', 12, '\nf 1 2 8\n');
  await expect(shapeOf(series)).rejects.toThrow(/gate\.12\.obj: it has \d+ vertices and 13 triangles/);
  await expect(shapeOf({ ...series, file: 'door#.obj' })).rejects.toThrow('there are none');
  await expect(shapeOf({ ...series, file: 'gate.9.obj' })).rejects.toThrow('only a glTF file holds an animation');
});

test('an animation that is missing, damaged or too long is refused', async () => {
  writeModel('translation', [0, 0, 0, 4, 0, 0], 3);
  await expect(shapeOf({ ...PLAYED, animation: 'wav' })).rejects.toThrow('did you mean "wave"');
  await expect(shapeOf({ ...PLAYED, fps: 1e9 })).rejects.toThrow('vertices in all its frames is over the limit');
  writeModel('translation', [0, 0, 0], 3);
  await expect(shapeOf(PLAYED)).rejects.toThrow('has 2 times, but 1 values');
  writeFileSync('model.glb', glb());
  await expect(shapeOf(PLAYED)).rejects.toThrow('it has no animation');
});
