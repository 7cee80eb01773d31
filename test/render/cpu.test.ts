import { describe, expect, test } from 'vitest';
import { BACKGROUND, paletteOf } from '../../src/appearance/colors.ts';
import { frameScene, pictureSize } from '../../src/appearance/framing.ts';
import { CpuSimulation, type Scene } from '../../src/index.ts';
import { Projection } from '../../src/render/cpu/projection.ts';
import { createCpuRenderer } from '../../src/render/cpu/renderer.ts';
import { resolveScene } from '../../src/scene/resolve.ts';

const SIZE = 120;
const materials = { water: { type: 'fluid' }, jelly: { type: 'elastic', color: '#00ff00' } } as const;

describe.each([2, 3] as const)('in %dD', (dim) => {
  const vector = (...values: number[]) => values.slice(0, dim);
  const box = (min: number[], max: number[]) => ({ type: 'box', min: vector(...min), max: vector(...max) }) as const;
  const tank: Scene = {
    dim,
    cellSize: 0.04,
    materials,
    bodies: [
      { material: 'water', shape: box([0, 0, 0], [0.4, 0.4, 0.4]) },
      { material: 'jelly', shape: box([1.6, 0, 0], [2, 0.4, 0.4]) },
    ],
    colliders: [
      { shape: box([0, 0, 0], [2, 1, 0.4]), container: true },
      { shape: { type: 'sphere', center: vector(0.8, 0.6, 0.2), radius: 0.15 }, velocity: vector(0.4, 0, 0) },
    ],
  };
  const scene = resolveScene(tank);
  const view = frameScene(scene);
  const draw = createCpuRenderer(scene, SIZE);
  const posesAt = (x: number) => [
    { name: 'collider0', position: vector(1, 0.5, 0.2), rotation: 0 },
    { name: 'collider1', position: vector(x, 0.6, 0.2), rotation: 0 },
  ];
  const [drawn, moved] = [posesAt(0.8), posesAt(1.2)];
  const start = async () => (await CpuSimulation.create(tank)).read();

  function colorAt({ width, height, data }: ReturnType<typeof draw>, ...point: number[]) {
    const scale = SIZE / (view.max[0] - view.min[0]);
    const flat = [width / 2 + (point[0] - 1) * scale, height / 2 - (point[1] - 0.5) * scale];
    const camera = new Projection(view, 3, SIZE);
    const [x, y] = dim === 2 ? flat : camera.project(Float64Array.from(point)).map((at) => (at + 0.5) / camera.samples);
    const at = 3 * (Math.floor(y) * width + Math.floor(x));
    return [...data.subarray(at, at + 3)];
  }

  test('each material is drawn where it is, in its colour, with no container in front of it', async () => {
    const picture = draw(await start(), drawn);
    expect([picture.width, picture.height % 2]).toEqual([SIZE, 0]);
    const water = colorAt(picture, 0.2, 0.2, 0.4);
    expect(water[2]).toBeGreaterThan(water[0] + 80);
    const jelly = colorAt(picture, 1.8, 0.2, 0.4);
    expect(jelly[1]).toBeGreaterThan(jelly[0] + jelly[2] + 100);
  });

  test('fast liquid is whiter', async () => {
    const particles = await start();
    const [still] = colorAt(draw(particles, drawn), 0.2, 0.2, 0.4);
    particles.velocities.fill(10);
    expect(colorAt(draw(particles, drawn), 0.2, 0.2, 0.4)[0]).toBeGreaterThan(still + 120);
  });

  test('a moving collider is drawn where it has got to', async () => {
    const particles = await start();
    const [before, after] = [draw(particles, drawn), draw(particles, moved)];
    expect(colorAt(after, 1.2, 0.6, 0.2)).not.toEqual(colorAt(before, 1.2, 0.6, 0.2));
    expect(colorAt(after, 0.8, 0.6, 0.2)).toEqual(colorAt(before, 1.2, 0.6, 0.2));
  });

  test('particles far outside the view leave no mark', async () => {
    const particles = await start();
    const gone = { ...particles, positions: particles.positions.map((place) => place - 500) };
    const { data } = createCpuRenderer(resolveScene({ ...tank, colliders: [] }), SIZE)(gone, []);
    expect(data.every((level, at) => level === BACKGROUND[at % 3])).toBe(true);
  });
});

describe('framing', () => {
  const drop = {
    dim: 2,
    cellSize: 0.05,
    materials,
    bodies: [{ material: 'water', shape: { type: 'sphere', center: [0, 1], radius: 0.2 } }],
  };
  const framed = (...colliders: object[]) => frameScene(resolveScene({ ...drop, colliders }));
  const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 0.5));

  test('pictures have the sizes that saved runs were started with', () => {
    const sizeOf = (dim: 2 | 3, max: [number, number, number]) => pictureSize({ min: [0, 0, 0], max }, dim, 800);
    expect(sizeOf(2, [2, 1, 0.4])).toMatchObject({ width: 800, height: 400 });
    expect(sizeOf(3, [2, 1, 0.4])).toMatchObject({ width: 800, height: 590 });
    expect(sizeOf(3, [1, 3, 1])).toMatchObject({ width: 328, height: 800 });
  });

  test('a container is shown whole', () => {
    const { min, max } = framed({ shape: { type: 'box', min: [-1, 0], max: [2, 1.5] }, container: true });
    expect([min[0], min[1], max[0], max[1]]).toEqual(near(-1, 0, 2, 1.5));
  });

  test('a container stays in view as it is turned, carried or shaken', () => {
    const tall = { shape: { type: 'box', min: [-0.6, 0.2], max: [0.6, 1.8] }, container: true };
    for (const [motion, right] of [
      [{ keyframes: [{ time: 1, rotation: 180 }] }, 1],
      [{ keyframes: [{ time: 1, position: [2, 1] }] }, 2.6],
      [{ oscillation: { amplitude: [0.5, 0], frequency: 1 } }, 1.1],
    ] as const) {
      expect(framed({ ...tall, ...motion }).max[0]).toBeCloseTo(right + 0.05, 1);
    }
  });

  test('on open ground the view reaches just under the floor, with room to spread', () => {
    const { min, max } = framed({ shape: { type: 'plane', point: [50, 0], normal: [0, 1] } });
    expect([min[0], min[1], max[0]]).toEqual(near(-1.45, -0.1, 1.45));
    expect(min[1]).toBeLessThan(0);
    expect(max[1]).toBeGreaterThan(1.2);
  });

  test('neither a long fall nor a vast container shrinks the material to a dot', () => {
    for (const { min, max } of [
      framed(),
      framed({ shape: { type: 'box', min: [-500, 0], max: [500, 900] }, container: true }),
    ]) {
      expect(Math.max(max[0] - min[0], max[1] - min[1])).toBeLessThan(25);
    }
  });
});

test('snow is white and sand is not, whichever comes first', () => {
  const scene = resolveScene({ dim: 2, cellSize: 0.1, materials: { a: { type: 'snow' }, b: { type: 'sand' } } });
  const [snow, sand] = paletteOf(scene.materials).map(({ color }) => Math.min(...color));
  expect(snow).toBeGreaterThan(220);
  expect(sand).toBeLessThan(150);
});
