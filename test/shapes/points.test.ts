import { describe, expect, test } from 'vitest';
import { hash } from '../../src/math/hash.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { sampleScene } from '../../src/scene/sample.ts';
import { seedingWarnings } from '../../src/scene/seeding-warnings.ts';

const CELL = 0.02;
const random = (key: number) => hash(key) / 2 ** 32;
const sceneOf = (dim: number, positions: number[][], changes = {}) =>
  resolveScene({
    dim,
    cellSize: CELL,
    materials: { jelly: { type: 'elastic' } },
    bodies: [{ material: 'jelly', shape: { type: 'points', positions, ...changes } }],
  });

describe.each([2, 3])('%iD', (dim) => {
  const axes = [0, 1, 2].slice(0, dim);
  /** The middles of `across` cells each way, in a cube of 0.1 m. */
  const lattice = (across: number) =>
    Array.from({ length: across ** dim }, (_, at) =>
      axes.map((axis) => (0.1 * ((Math.floor(at / across ** axis) % across) + 0.5)) / across),
    );
  const scatter = (count: number) =>
    Array.from({ length: count }, (_, at) => axes.map((axis) => 0.2 * random(3 * at + axis) - 0.1));
  const solid = (count: number) => scatter(count).filter((point) => Math.hypot(...point) < 0.1);
  const scan = (count: number) => solid(count).map((point) => point.map((x) => (0.1 * x) / Math.hypot(...point)));
  const ball = dim === 2 ? Math.PI * 0.01 : (4 / 3) * Math.PI * 0.001;
  const many = dim === 2 ? 2000 : 12_000;
  const twins = scan(many).flatMap((point) => [point, point.with(0, point[0] + 0.3)]);

  test.each([
    ['a dense lattice', lattice(30), 0.1 ** dim],
    ['a sparse lattice', lattice(5), 0.1 ** dim],
    ['a scattered solid', solid(many), ball],
    ['a scan', scan(many), ball],
    ['a scan with a hole', scan(many).filter(([, y]) => y < 0.098), ball],
    ['a scan with every point six times', scan(many).flatMap((point) => Array(6).fill(point)), ball],
    ['a scan of two objects', twins, 2 * ball],
  ])('%s is filled to its volume', (_, positions, volume) => {
    const scene = sceneOf(dim, positions, { fill: true });
    expect(Math.abs((sampleScene(scene)[0].count * scene.particleVolume) / volume - 1)).toBeLessThan(0.05);
    expect(seedingWarnings(scene)).toEqual([]);
  });

  test('a filled cloud moves as its points do', () => {
    const positions = lattice(20);
    const velocities = positions.map(([x]) => axes.map((axis) => (axis === 0 ? (x < 0.05 ? 1 : 3) : 0)));
    const rotation = dim === 2 ? 90 : [0, 0, 1, 1];
    const [filled] = sampleScene(sceneOf(dim, positions, { fill: true, velocities, pose: { rotation } }));
    const ys = (numbers: Float64Array) => [...numbers.filter((_, at) => at % 3 === 1)];
    expect(ys(filled.velocities!).map(Math.round)).toEqual(ys(filled.positions).map((y) => (y < 0.05 ? 1 : 3)));
  });

  test.each([
    ['flat', lattice(12).map((point) => point.with(1, 0))],
    ['few', lattice(2).slice(0, 3)],
    ['all the same', lattice(4).map((point) => point.map(() => 1))],
  ])('points that are %s cannot be filled', (_, positions) => {
    expect(() => sceneOf(dim, positions, { fill: true })).toThrow(/shape\.fill: these points enclose no volume/);
  });

  test('points get a warning only if their spacing does not fit', () => {
    const warnings = (across: number, scale = 1) => seedingWarnings(sceneOf(dim, lattice(across), { scale }));
    expect(warnings(10)).toEqual([]);
    const [, times] = /bodies\[0\] has points too close.* about (\S+) times.*"fill"/.exec(warnings(30)[0])!;
    expect(Math.abs(Number(times) / 3 ** dim - 1)).toBeLessThan(0.1);
    expect(warnings(10, 2)).toEqual([expect.stringMatching(/too far apart/)]);
    expect(warnings(3, 2)).toEqual([]);
  });
});
