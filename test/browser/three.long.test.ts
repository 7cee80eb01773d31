import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { change, colorAt, differs, isBlue, isRed, patchOf } from '../render/pixels.ts';
import { screenshot, testBrowser } from './harness.ts';
import type { Far } from './three-far-page.ts';
import type { Stage } from './three-page.ts';
import { buildPage } from './vite.ts';

declare const stage: Stage;
declare const far: Far;

const newPage = await testBrowser();
const [WIDTH, HEIGHT] = [160, 90];
/** Pixels to a metre, 3 m from the camera. */
const SCALE = HEIGHT / (6 * Math.tan(Math.PI / 12));

const isShadow = ([red, green, blue]: number[]) => red === green && green === blue && red < 170;

function expectAt(patch: { x: number; y: number }, x: number, y: number) {
  expect(Math.hypot(patch.x - (WIDTH / 2 + SCALE * x), patch.y - (HEIGHT / 2 - SCALE * y))).toBeLessThan(3);
}

async function open(name: string) {
  const folder = join(inject('app'), name);
  mkdirSync(folder);
  copyFileSync(new URL(`${name}-page.ts`, import.meta.url), join(folder, 'main.ts'));
  const html = '<link rel="icon" href="data:,"><body style="margin: 0"><script type="module" src="main.ts"></script>';
  writeFileSync(join(folder, 'index.html'), html);
  const { page } = await newPage(WIDTH, HEIGHT);
  await page.goto(await buildPage(name));
  return page;
}

test('particles are an object of a three.js scene: they move, cast shadows, hide behind things and can be freed', async () => {
  const page = await open('three');
  await page.waitForFunction('window.stage');
  const after = async (act: () => unknown) => {
    await page.evaluate(act);
    await page.evaluate(() => stage.draw());
    return screenshot(page.locator('canvas'));
  };

  const start = await after(() => undefined);
  expectAt(patchOf(start, isBlue), -0.5, 0.2);
  expectAt(patchOf(start, isRed), 0.5, -0.2);
  const shadow = patchOf(start, isShadow);
  expect(shadow.x).toBeGreaterThan(patchOf(start, isRed).x);

  const moved = await after(() => stage.sim.submit(0.1));
  expectAt(patchOf(moved, isBlue), -0.5, 0);
  expectAt(patchOf(moved, isRed), 0.5, 0);

  const placed = await after(() => [stage.particles.scale.setScalar(0.5), stage.particles.position.setY(0.3)].length);
  expectAt(patchOf(placed, isBlue), -0.25, 0.3);
  expectAt(patchOf(placed, isRed), 0.25, 0.3);
  expect(patchOf(placed, isRed).share / patchOf(moved, isRed).share).toBeCloseTo(0.25, 1);

  const resized = await after(() => stage.renderer.setPixelRatio(2));
  expectAt(patchOf(resized, isBlue), -0.25, 0.3);

  const hidden = await after(() => (stage.screen.visible = true));
  expect(patchOf(hidden, (color) => Math.max(...color) > 0).share).toBe(0);

  // The simulation still writes to the buffers that three was lent.
  const freed = await after(async () => {
    stage.screen.visible = false;
    stage.particles.dispose();
    await stage.sim.step(0.01);
  });
  expect(patchOf(freed, (color) => isRed(color) || isBlue(color)).share).toBe(0);
  expect(change(freed, hidden)).toBe(1);

  const skinned = await after(() => stage.addSkin());
  expectAt(patchOf(skinned, isRed), 0.5, 0.16);
  expectAt(patchOf(skinned, isBlue), 0.5, -0.11);
  const risen = await after(() => stage.sim.submit(0.1));
  expectAt(patchOf(risen, isRed), 0.5, 0.36);
  expect(patchOf(risen, isShadow).y).toBeLessThan(patchOf(skinned, isShadow).y - 5);

  // The water is now at (-0.5, -0.22). Through thick glass, the edge of the red moves, and nothing beside the water does.
  const thin = await after(() => stage.addSurface());
  const thick = await after(() => (stage.glass.thickness = 0.6));
  const bent = patchOf(thick, (color, x, y) => isRed(color) !== isRed(colorAt(thin, x, y)));
  expect(bent.share).toBeGreaterThan(0.002);
  expect(Math.hypot(bent.x - (WIDTH / 2 - SCALE * 0.5), bent.y - (HEIGHT / 2 + SCALE * 0.22))).toBeLessThan(
    SCALE * 0.3,
  );

  // Its buffers grow, so that it needs a new geometry.
  const painted = await after(async () => {
    stage.glass.setValues({ color: '#2040ff', transmission: 0.001, roughness: 1 });
    stage.water().surface['gpu']!.storage.makeRoom({ blocks: 0, vertices: 9000, indices: 0 });
    const { geometry } = stage.water();
    while (stage.water().geometry === geometry) await stage.draw();
    stage.sim.submit(0.05);
  });
  expectAt(patchOf(painted, isBlue), -0.5, -0.32);
  expect(patchOf(painted, isShadow).x).toBeGreaterThan(patchOf(painted, isBlue).x + 10);
  const middleOf = (picture) => colorAt(picture, WIDTH / 2 - SCALE * 0.5, HEIGHT / 2 + SCALE * 0.32);
  const dusk = middleOf(await after(() => (stage.sun.intensity = 0.5)));
  expect(dusk[2]).toBeLessThan(middleOf(painted)[2] - 30);
  const foggy = middleOf(await after(() => Object.assign(stage.fog, { near: 0, far: 4 })));
  expect(foggy[1]).toBeGreaterThan(dusk[1] + 100);
  const mapped = middleOf(await after(() => (stage.renderer.toneMapping = stage.toneMapping)));
  expect(mapped[1]).toBeLessThan(foggy[1] - 30);
  await after(() => stage.water().dispose());

  expect(await page.evaluate(() => stage.onAnotherDevice())).toMatch(/not on the simulation's GPUDevice/);
});

test('relative objects are in their colours and in their places 10 km out, also once the origin has moved', async () => {
  const page = await open('three-far');
  await page.waitForFunction('window.far');
  for (const moved of [false, true]) {
    if (moved) await page.evaluate(() => far.sim.setOrigin([1e4 + 0.0123, 0.002, 0]));
    for (const name of ['particles', 'surface', 'skin'] as const) {
      await page.evaluate((shown) => far.draw(shown), name);
      const picture = await screenshot(page.locator('canvas'));
      // The scene and the camera are a thousandth of the size of the others.
      expectAt(patchOf(picture, isBlue), 0.4, 0);
      if (name === 'skin') continue;
      expectAt(patchOf(picture, isRed), -0.4, 0);
      const color = colorAt(picture, WIDTH / 2 + 0.4 * SCALE, HEIGHT / 2);
      expect(differs(color, [26, 51, 230]), `${name}: ${color}`).toBe(false);
    }
  }
});
