import { expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { sampleScene } from '../../src/scene/sample.ts';
import { seedingWarnings } from '../../src/scene/seeding-warnings.ts';
import { summarizeScene } from '../../src/simulation/summary.ts';
import { catalogue, CELL } from './catalogue.ts';

const materials = { water: { type: 'fluid' }, sand: { type: 'sand' }, jelly: { type: 'elastic' } };
const sceneOf = (dim: number, bodies: object[], colliders: object[] = []) =>
  resolveScene({ dim, cellSize: CELL, materials, bodies, colliders });
const box = (min: number[], max: number[]) => ({ type: 'box', min, max });
const triples = (numbers: Float64Array) =>
  Array.from(
    { length: numbers.length / 3 },
    (_, at) => [...numbers.subarray(3 * at, 3 * at + 3)] as [number, number, number],
  );

const fillable = [2, 3].flatMap((dim) =>
  Object.entries(catalogue(dim))
    .filter(([name]) => !/plane|heightfield/.test(name))
    .map(([name, shape]) => [name, dim, shape] as const),
);

test.each(fillable)('jitter takes no sand out of a %s in %iD', (_, dim, shape) => {
  const [scene, still] = ['sand', 'jelly'].map((material) => sceneOf(dim, [{ material, shape }]));
  const [{ positions, count }] = sampleScene(scene);
  expect(triples(positions).filter((point) => !scene.bodies[0].shape.contains(...point))).toEqual([]);
  expect(count).toBe(sampleScene(still)[0].count);
});

test.each(['water', 'sand'])('%s that is as wide as its cup starts inside it', (material) => {
  const cylinder = { type: 'cylinder', center: [0, 0.04, 0], radius: 0.05, height: 0.08 };
  const scene = sceneOf(3, [{ material, shape: cylinder }], [{ shape: { ...cylinder, thickness: 0.001 } }]);
  const radii = triples(sampleScene(scene)[0].positions).map(([x, , z]) => Math.hypot(x, z));
  expect(Math.max(...radii)).toBeCloseTo(0.049 - scene.spacing / 2, 6);
});

test('points on a wall are kept, and those beyond it are counted', () => {
  const positions = [
    [-1.8e-18, 0.05],
    [0, 0],
    [0.1, 0],
    [Math.fround(0.2), 0.15],
    [0.1, 0.1],
    [0.201, 0.1],
    [1, 1],
  ];
  const tank = { shape: box([0, 0], [0.2, 0.2]), container: true };
  const scene = sceneOf(2, [{ material: 'sand', shape: { type: 'points', positions } }], [tank]);
  const kept = triples(sampleScene(scene)[0].positions);
  expect(kept).toEqual(positions.slice(0, 5).map((point) => [...point, 0].map((x) => expect.closeTo(x, 4))));
  expect(summarizeScene(scene).droppedByBody).toEqual([2]);
  expect(seedingWarnings(scene)).toEqual([expect.stringMatching(/^bodies\[0\] drops 2 of its points/)]);
});

test.each([
  ['in a slot', 0.1, [box([-1, 0.0905], [1, 0.092]), box([-1, 0.098], [1, 0.2])]],
  ['against the top of the body', 0.096, [box([-1, 0.09], [1, 0.0911])]],
])('a row of particles with no room %s is counted', (_, top, walls) => {
  const scene = sceneOf(
    2,
    [{ material: 'jelly', shape: box([0, 0], [0.1, top]) }],
    walls.map((shape) => ({ shape })),
  );
  expect(summarizeScene(scene)).toMatchObject({ particlesByBody: [90], droppedByBody: [10] });
  expect(seedingWarnings(scene)).toEqual([expect.stringMatching(/drops 10 of its particles/)]);
});

test('a pool leaves room for each of many bodies and colliders', () => {
  const cells = [...Array(100).keys()].map((at) => [0.06 * (at % 10), 0.06 * Math.floor(at / 10)]);
  const squares = cells
    .sort((a, b) => hash(1e3 * a[0] + 1e5 * a[1]) - hash(1e3 * b[0] + 1e5 * b[1]))
    .map(([x, y]) => box([x, y], [x + 0.03, y + 0.03]));
  const pool = { material: 'water', shape: { ...box([0, 0], [0.6, 0.6]), pose: { rotation: 90 } } };
  const blocks = squares.slice(0, 50).map((shape) => ({ material: 'jelly', shape }));
  const scene = sceneOf(
    2,
    [pool, ...blocks],
    squares.slice(50).map((shape) => ({ shape })),
  );
  expect(sampleScene(scene).map(({ count }) => count)).toEqual([3600 - 900, ...Array(50).fill(9)]);
  expect(seedingWarnings(scene)).toEqual([]);
});

test('a collider whose faces cross too often to be trimmed is warned of, and one with a few crossings is not', () => {
  const warningsFor = (count: number) => {
    // Tetrahedra that all pass through one another.
    const vertices = Array.from({ length: 12 * count }, (_, at) => 0.5 + (0.2 * hash(at)) / 2 ** 32);
    const faces = [0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0];
    const indices = Array.from({ length: count }, (_, at) => faces.map((corner) => 4 * at + corner)).flat();
    return seedingWarnings(sceneOf(3, [], [{ shape: { type: 'mesh', vertices, indices } }]));
  };
  expect(warningsFor(3)).toEqual([]);
  expect(warningsFor(150)).toEqual([expect.stringMatching(/^colliders\[0\] has too many faces that cross/)]);
});
