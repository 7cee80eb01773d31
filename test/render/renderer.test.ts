import { mat4 } from 'gl-matrix';
import { expect, test } from 'vitest';
import type { Scene } from '../../src/index.ts';
import { Renderer, type DrawOptions } from '../../src/render/index.ts';
import { testDevice } from '../support/device.ts';
import { change, colorAt, isBlue, isRed, patchOf, type Color } from './pixels.ts';
import { frontCamera, HEIGHT, openRenderer, project, WIDTH } from './harness.ts';

const device = await testDevice('shared');

const RADIUS = 0.3;
const WATER: [number, number, number] = [-0.6, 0.1, 0];
const JELLY: [number, number, number] = [0.6, -0.1, 0];
const WHITE = { color: [1, 1, 1, 1], depth: 1 };
const isDrawn = (color: Color) => color.some((level) => level > 0);

/** A ball of water at rest, and a red ball that rises at 2 m/s. */
function balls(dim: 2 | 3, more: Partial<Scene> = {}): Scene {
  const ball = (center: number[]) => ({ type: 'sphere' as const, center: center.slice(0, dim), radius: RADIUS });
  return {
    dim,
    cellSize: 0.08,
    duration: 0.1,
    gravity: [0, 0, 0].slice(0, dim),
    materials: { water: { type: 'fluid' }, jelly: { type: 'elastic', youngModulus: 1e4, color: '#e02020' } },
    bodies: [
      { material: 'water', shape: ball(WATER) },
      { material: 'jelly', shape: ball(JELLY), velocity: [0, 2, 0].slice(0, dim) },
    ],
    ...more,
  };
}

function expectDisc(patch: ReturnType<typeof patchOf>, [x, y, z]: number[], radius = RADIUS) {
  const [center, edge] = [project(frontCamera(), [x, y, z]), project(frontCamera(), [x + radius, y, z])];
  expect(Math.hypot(patch.x - center.x, patch.y - center.y)).toBeLessThan(1.5);
  // A particle is drawn a little larger than its share of the body.
  expect(Math.abs(Math.sqrt((patch.share * WIDTH * HEIGHT) / Math.PI) - (edge.x - center.x))).toBeLessThan(2);
}

test.each([2, 3] as const)(
  '%iD bodies are drawn in their colours where the camera sees them, and move',
  async (dim) => {
    const { sim, draw } = await openRenderer(device, balls(dim));
    for (const surface of [true, false]) {
      const picture = await draw({ surface });
      expectDisc(patchOf(picture, isRed), JELLY);
      expectDisc(
        patchOf(picture, (color) => isDrawn(color) && !isRed(color)),
        WATER,
      );
      const { x, y } = project(frontCamera(), WATER);
      expect(colorAt(picture, x, y)).toSatisfy(isBlue);
    }
    sim.submit(0.1);
    expectDisc(patchOf(await draw(), isRed), [0.6, 0.1, 0]);

    const brightness = async (options: Partial<DrawOptions>) => {
      const picture = await draw(options);
      return [WATER, JELLY].map((center) => {
        const { x, y } = project(frontCamera(), center);
        return colorAt(picture, x, y).reduce((sum, level) => sum + level);
      });
    };
    const [still, fast] = await brightness({ color: 'speed', range: [0, 2] });
    expect(fast).toBeGreaterThan(2 * still);
    const [stillReversed, fastReversed] = await brightness({ color: 'speed', range: [2, 0] });
    expect(stillReversed).toBeGreaterThan(2 * fastReversed);
  },
);

test('pressure brightens with depth in a tank', async () => {
  const tank = { type: 'box' as const, min: [-0.2, -0.4], max: [0.2, 0.4] };
  const { sim, draw } = await openRenderer(device, {
    ...{ dim: 2, cellSize: 0.05, damping: 20, materials: { water: { type: 'fluid' } } },
    bodies: [{ material: 'water', shape: tank }],
    colliders: [{ shape: tank, container: true }],
  });
  await sim.step(0.5);
  const picture = await draw({ color: 'pressure', range: [0, 8000] });
  const greens = [0.35, 0.1, -0.3].map(
    (height) => colorAt(picture, WIDTH / 2, project(frontCamera(), [0, height, 0]).y)[1],
  );
  expect(greens[1]).toBeGreaterThan(greens[0] + 30);
  expect(greens[2]).toBeGreaterThan(greens[1] + 30);
});

test.each([false, true])("the caller's depth is tested and written (reversed: %s)", async (reversed) => {
  const { draw, depthAt } = await openRenderer(device, balls(3));
  const camera = frontCamera({ reversed });
  const wallAt = (z: number) => ({ color: [0, 0, 0, 1], depth: project(camera, [0, 0, z]).depth });
  expect(patchOf(await draw({ camera }, wallAt(0.5)), isDrawn).share).toBe(0);

  expectDisc(patchOf(await draw({ camera }, wallAt(-1)), isRed), JELLY);
  for (const [x, y] of [WATER, JELLY]) {
    const depth = await depthAt(project(camera, [x, y, RADIUS]));
    const [nearer, further] = [RADIUS + 0.04, RADIUS - 0.04].map((z) => project(camera, [x, y, z]).depth);
    expect((depth - nearer) * (depth - further)).toBeLessThan(0);
  }
  expect(await depthAt({ x: 0, y: 0 })).toBeCloseTo(wallAt(-1).depth, 6);
});

test("a liquid takes more light where it is thicker, and only down to the caller's surface", async () => {
  const { draw } = await openRenderer(device, balls(3));
  const { x, y } = project(frontCamera(), WATER);
  const whole = await draw({}, WHITE);
  const cut = await draw({}, { ...WHITE, depth: project(frontCamera(), [0, 0, 0.2]).depth });
  // In green: hardly any red gets through at either thickness.
  expect(colorAt(whole, x, y + 13)[1]).toBeGreaterThan(colorAt(whole, x, y)[1] + 20);
  expect(colorAt(cut, x, y)[1]).toBeGreaterThan(colorAt(whole, x, y)[1] + 40);
  expect(colorAt(cut, 0, 0)).toEqual([255, 255, 255]);
});

test('a ball of liquid bends light like a lens, and has a highlight towards the sun', async () => {
  const scene = balls(3, {
    materials: { water: { type: 'fluid', color: '#f0f0f0' }, jelly: { type: 'elastic', color: '#ff0000' } },
  });
  const bar = { material: 'jelly', shape: { type: 'box' as const, min: [-1.2, 0.04, -0.6], max: [0, 0.2, -0.5] } };
  const { draw } = await openRenderer(device, { ...scene, bodies: [scene.bodies![0], bar] });
  const picture = await draw();
  const center = project(frontCamera(), WATER);
  const barHeightAt = (column: number) =>
    patchOf(picture, ([red, green], x) => red > green + 20 && Math.abs(x - column) < 2).share;
  expect(barHeightAt(center.x)).toBeGreaterThan(1.15 * barHeightAt(center.x + 24));
  const glint = patchOf(picture, (color) => Math.min(...color) > 200);
  expect(glint.x).toBeLessThan(center.x - 2);
  expect(glint.y).toBeLessThan(center.y - 2);
});

test.each([2, 3] as const)('%iD colliders are drawn where the solver has them, also when added later', async (dim) => {
  const sphere = (x: number) => ({ type: 'sphere' as const, center: [x, 0, 0].slice(0, dim), radius: RADIUS });
  const colliders = [{ name: 'rising', shape: sphere(0.5), velocity: [0, 2, 0].slice(0, dim) }];
  const { sim, draw } = await openRenderer(device, balls(dim, { bodies: [], colliders }));
  expectDisc(patchOf(await draw(), isDrawn), [0.5, 0, 0]);
  sim.submit(0.1);
  expectDisc(patchOf(await draw(), isDrawn), [0.5, 0.2, 0]);
  expect(patchOf(await draw({ colliders: false }), isDrawn).share).toBe(0);
  sim.addCollider({ shape: sphere(-0.5) });
  sim.removeCollider('rising');
  sim.submit(0);
  expectDisc(patchOf(await draw(), isDrawn), [-0.5, 0, 0]);
});

test('pictures that wait for one submit each keep their camera', async () => {
  const { renderer, draw, depth, texture, read } = await openRenderer(device, balls(2));
  const draws = [0, 0.4].map((x) => ({ camera: frontCamera({ x }), target: texture('rgba8unorm'), depth }));
  const encoder = device.createCommandEncoder();
  for (const options of draws) renderer.draw(encoder, options);
  device.queue.submit([encoder.finish()]);
  const pictures = await Promise.all(draws.map(({ target }) => read(target)));
  expect(change(pictures[0], pictures[1])).toBeGreaterThan(0.1);
  for (const [at, { camera }] of draws.entries())
    expect(change(pictures[at], await draw({ camera, backdrop: true }))).toBe(0);
});

test('bad options are refused by name', async () => {
  const { sim, renderer, target, depth, texture } = await openRenderer(device, balls(2));
  const encoder = device.createCommandEncoder();
  const drawing = (options: object) => () => renderer.draw(encoder, { target, depth, ...options });
  const small = { target: texture('rgba8unorm', [8, 8]), depth: texture('depth32float', [8, 8]) };
  expect(drawing({ color: 'heat' })).toThrow(/material, speed, pressure/);
  expect(drawing({ range: [1, 1] })).toThrow(/range must be two different/);
  expect(drawing({ camera: { view: mat4.create(), projection: new Float32Array(16) } })).toThrow(/camera's projection/);
  expect(drawing({ target: target.createView() })).toThrow(/not a view/);
  expect(drawing({ depth: undefined })).toThrow(/made for a rgba8unorm target and depth32float depth/);
  expect(drawing({ depth: small.depth })).toThrow(/same size/);
  expect(drawing({ backdorp: false })).toThrow('options.backdorp: is not a known key; did you mean "backdrop"?');
  drawing({})();
  expect(drawing(small)).toThrow(/of one size/);
  await expect(Renderer.create(sim, { format: 'rgba8unorm', bounds: { min: [0, 0], max: [1, 0] } })).rejects.toThrow(
    /bounds/,
  );
  sim.destroy();
  expect(drawing({})).toThrow(/simulation has been destroyed/);
  renderer.destroy();
  expect(drawing({})).toThrow(/renderer has been destroyed/);
});
