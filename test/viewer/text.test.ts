import { expect, test } from 'vitest';
import { checkScene } from '../../src/simulation/check.ts';
import { faultsIn } from '../../src/viewer/faults.ts';
import { dropped, sceneAround, sceneOf } from '../../src/viewer/files.ts';
import { fragmentFor, readFragment } from '../../src/viewer/link.ts';

const TEXT = `{ // A comment
  "materials": { "wet sand": {
    "type": "mud" } },
  "bodies": [{},
    { "shape": {} }],
}`;

test.each([
  ['materials["wet sand"].type: cannot be "mud"', 3],
  ['materials.wet sand.type: cannot be "mud"', 3],
  ['my.scene.json: bodies[1].shape.type: is missing', 5],
  ['scene: line 4, column 2: expected a comma', 4],
  ['dim: is missing', undefined],
])('"%s" is at line %s', (message, line) => expect(faultsIn(TEXT, message)).toEqual([{ message, line }]));

test('a link holds any name and text, and one that unpacks to too much is refused', async () => {
  const [name, text] = ['a/b #1 é', `${TEXT} ✓`];
  expect(await readFragment(await fragmentFor(name, text))).toEqual({ name, text });
  await expect(readFragment(await fragmentFor(name, ' '.repeat(2 ** 25)))).rejects.toThrow('too large');
});

test('a dropped mesh of any size and place becomes a body a metre long, over the floor', async () => {
  const file = new File(
    ['v 100 0 0\nv 300 0 0\nv 100 50 0\nv 100 0 50\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n'],
    'A "b".OBJ',
  );
  dropped.set(file.name.toLowerCase(), file);
  const { bodies } = await checkScene(await sceneOf({ text: await sceneAround(file), inlined: [] }, () => {}));
  const { min, max } = bodies[0].shape.bounds;
  expect([min[0], max[0], min[1]]).toEqual([-0.5, 0.5, 0.4].map((value) => expect.closeTo(value, 3)));
});
