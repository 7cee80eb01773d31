import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toDotPath } from 'zod/v4/core';
import { SiltError } from '../../src/index.ts';
import { checkLoaded } from '../../src/simulation/check.ts';
import { summarizeScene } from '../../src/simulation/summary.ts';
import { fullScene } from './scenes.ts';

type Path = (string | number)[];

function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => {
    const deeper = [...path, Array.isArray(value) ? +key : key];
    return [deeper, ...pathsIn(member, deeper)];
  });
}

function changed(scene: object, path: Path, value: unknown) {
  const copy = structuredClone(scene);
  path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)!] = value;
  return copy;
}

function refusalOf(scene: unknown, check: (scene: unknown) => unknown = checkLoaded) {
  try {
    check(scene);
  } catch (error) {
    if (!(error instanceof SiltError)) throw error;
    return error.message;
  }
}

describe.each([2, 3] as const)('in %iD', (dim) => {
  const scene = fullScene(dim);
  const paths = pathsIn(scene);

  test('the scene with every field is valid', () => {
    expect(Math.min(...summarizeScene(checkLoaded(scene)).particlesByBody)).toBeGreaterThan(0);
  });

  test.each([NaN, Infinity, null])('%s is refused anywhere, by the name of its field', (value) => {
    for (const path of paths) {
      const field = path.slice(0, path.findLastIndex((key) => typeof key === 'string') + 1);
      expect(refusalOf(changed(scene, path, value)), path.join('.')).toContain(toDotPath(field));
    }
  });

  test('a vector of the wrong length and an unknown key are refused anywhere, by name', () => {
    for (const path of paths) {
      const value = path.reduce((parent, key) => parent[key], scene) as unknown;
      if (Array.isArray(value) && typeof value[0] === 'number') {
        expect(refusalOf(changed(scene, path, [...value, 1])), path.join('.')).toContain(toDotPath(path));
      } else if (typeof value === 'object' && !Array.isArray(value)) {
        expect(refusalOf(changed(scene, [...path, 'oops'], 1))).toContain(toDotPath([...path, 'oops']));
      }
    }
  });

  test('any value anywhere gives a scene with a finite time step, or a refusal that starts with a field', () => {
    const extreme = fc.constantFrom(0, -1, 1e-300, 1e-9, 1e9, 1e39, 1e300, -1e300, undefined, '', [], {});
    const property = fc.property(
      fc.constantFrom(...paths),
      fc.oneof({ arbitrary: extreme, weight: 4 }, fc.jsonValue()),
      (path, value) => {
        const refusal = refusalOf(changed(scene, path, value), (input) => {
          const { particles, substepsPerFrame, timeStep, derived } = summarizeScene(checkLoaded(input));
          expect([particles, substepsPerFrame, timeStep, ...Object.values(derived).flat()].every(Number.isFinite)).toBe(
            true,
          );
        });
        if (refusal) expect(Object.keys(scene)).toContain(/^[\w$]+/.exec(refusal)![0]);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 400 });
  });
});

test.each([
  [['materials', 'water', 'density'], -1, 'materials.water.density: must be above 0, not -1'],
  [['gravity'], [0, -9, 0], 'gravity: must have 2 entries, not 3'],
  [['cellSize'], '0.1', 'cellSize: must be a finite number, not "0.1"'],
  [['cellSize'], undefined, 'cellSize: is missing'],
  [['dim'], 4, 'dim: cannot be 4; use one of 2, 3'],
  [['version'], 2, 'version: cannot be 2'],
  [['gravty'], [0, 1], 'gravty: is not a known key; did you mean "gravity"?'],
  [['materials', 'jelly', 'youngsModulus'], 1, 'did you mean "youngModulus"?'],
  [['materials', 'grit', 'type'], 'Sand', 'did you mean "sand"?'],
  [['bodies', 0, 'material'], 'watr', 'bodies[0].material: "watr" is not in "materials"; did you mean "water"?'],
  [['bodies', 0, 'material'], 'toString', 'is not in "materials"'],
  [['probes', 0, 'collider'], 'tnak', 'probes[0].collider'],
  [['colliders', 1, 'name'], 'tank', 'colliders[1].name: "tank" is taken'],
  [['bodies', 0, 'shape', 'pose', 'position'], [500, 0], 'bodies[0].shape: reaches over 2032 cells'],
  [['colliders', 2, 'shape', 'radius'], 1e-300, 'colliders[2].shape: is too small'],
  [['materials', 'jelly', 'youngModulus'], 2e14, 'materials.jelly: needs'],
])('%j = %j', (path, value, message) => {
  expect(refusalOf(changed(fullScene(2), path, value))).toContain(message);
});

// `resolveScene` samples no particle, so these cost nothing to refuse.
describe('limits', () => {
  const many = (length: number, item: object) => Array(length).fill(item);
  const shape = { type: 'sphere', center: [0, 0, 0], radius: 0.1 };
  const water = { type: 'fluid' };

  test.each([
    [
      { cellSize: 2e-4, bodies: [{ material: 'water', shape: { type: 'box', min: [0, 0, 0], max: [1, 1, 1] } }] },
      /^bodies\[0\]\.shape: .*1\.0e\+12 particles.*268,435,456/,
    ],
    [{ cellSize: 1e-3, bodies: many(5, { material: 'water', shape }) }, /^bodies\[4\]\.shape: .*particles/],
    [{ maxParticles: 1e12 }, /^maxParticles: .*268,435,456/],
    [{ materials: Object.fromEntries(many(65, water).map((item, at) => [`m${at}`, item])) }, /^materials: .*64/],
    [{ bodies: many(10_001, { material: 'water', shape }) }, /^bodies: .*10000/],
    [{ colliders: many(1025, { shape }) }, /^colliders: .*1024/],
    [{ sinks: many(257, { shape }) }, /^sinks: .*256/],
    [{ forces: many(17, { type: 'radial', strength: 1 }) }, /^forces: .*16/],
  ])('%#', (fields, message) => {
    expect(refusalOf({ dim: 3, cellSize: 0.1, materials: { water }, ...fields })).toMatch(message);
  });
});

test('a resolved scene is frozen, and the scene that it came from is not', () => {
  const scene = checkLoaded({
    dim: 2,
    cellSize: 1,
    colliders: [{ shape: { type: 'sphere', center: [0, 0], radius: 1 } }],
  });
  expect([scene, scene.colliders, scene.colliders[0], scene.input].map(Object.isFrozen)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});
