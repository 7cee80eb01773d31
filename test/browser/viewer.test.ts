import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { shippedScenes } from '../../src/node/load-scene.ts';
import { change, isBlue, isWater, patchOf } from '../render/pixels.ts';
import { app, POND, siltView, writeScene } from './command.ts';
import { PATIENCE, screenshot, testBrowser } from './harness.ts';
import { serveFolder } from './vite.ts';

const newPage = await testBrowser();

function viewerOn(page: Page) {
  const canvas = page.locator('canvas');
  const time = async () => Number(/([\d.]+) s/.exec((await page.textContent('#readout'))!)?.[1] ?? NaN);
  const picture = () => screenshot(canvas);
  return {
    time,
    picture,
    water: async () => patchOf(await picture(), isBlue),
    async runFor(seconds: number) {
      await expect.poll(time, PATIENCE).not.toBeNaN();
      const until = (await time()) + seconds;
      await expect.poll(time, PATIENCE).toBeGreaterThan(until);
    },
    /** Through points of the canvas, a frame apart. */
    async drag(from: { x: number; y: number }, right: number, button: 'left' | 'right' = 'left') {
      const { x, y } = (await canvas.boundingBox())!;
      await page.mouse.move(x + from.x, y + from.y);
      await page.mouse.down({ button });
      for (let step = 1; step <= 6; step++) {
        await page.mouse.move(x + from.x + (right * step) / 6, y + from.y);
        await page.evaluate(() => new Promise(requestAnimationFrame));
      }
      await page.mouse.up({ button });
    },
  };
}

test('the viewer runs a scene: stirring, pause, step, reset, a slider and the gallery', async () => {
  const { url } = await siltView(writeScene('pond & co.json', POND));
  const { page } = await newPage(320, 320);
  await page.goto(url);
  const { time, picture, water, runFor, drag } = viewerOn(page);
  await runFor(0.02);
  await expect
    .poll(() => page.textContent('#readout'), PATIENCE)
    .toMatch(/^64 particles.* [\d.]+ ms a frame.*\n\d+ substeps in 1\/60 s, set by \w/);
  expect(await page.textContent('#description')).toBe(POND.description);
  expect(await page.locator('nav a').allTextContents()).toEqual(['pond & co', ...(await shippedScenes())]);

  const start = await water();
  await runFor(0.1);
  expect(await water()).toEqual(start);
  await drag(start, 50);
  await expect.poll(async () => (await water()).x, PATIENCE).toBeGreaterThan(start.x + 10);

  await page.keyboard.press(' ');
  await page.getByRole('button', { name: 'reset' }).click();
  await expect.poll(time, PATIENCE).toBe(0);
  expect(await water()).toEqual(start);
  await page.getByRole('button', { name: 'step' }).click();
  await expect.poll(time, PATIENCE).toBe(0.02);

  await page.getByRole('link', { name: 'incompressible-dam', exact: true }).click();
  await expect.poll(time, PATIENCE).toBe(0);
  const standing = await picture();
  await page.getByRole('textbox', { name: 'gravity' }).fill('0');
  await page.getByRole('button', { name: 'step' }).click();
  await expect.poll(time, PATIENCE).toBe(0.02);
  expect(change(standing, await picture())).toBe(0);
  await page.getByRole('textbox', { name: 'gravity' }).fill('2');
  await page.getByRole('checkbox', { name: 'paused' }).uncheck();
  await expect.poll(async () => change(standing, await picture()), PATIENCE).toBeGreaterThan(0.01);
  expect(await page.textContent('#notice')).toBe('');
});

test('as a static site in a subfolder, in 3D with Rapier: the pointer stirs, and the camera orbits', async () => {
  const box = (min: number[], max: number[]) => ({ type: 'box', min, max });
  const scene = writeScene('cube.json', {
    ...{ ...POND, dim: 3, cellSize: 0.1, gravity: [0, 0, 0] },
    bodies: [{ material: '<b>water', shape: box([0.1, 0.1, 0.1], [0.4, 0.4, 0.4]) }],
    colliders: [
      { shape: box([0, 0, 0], [1, 0.6, 0.5]), container: true },
      { shape: box([0.85, 0.45, 0], [1, 0.6, 0.15]), density: 500 },
    ],
  });
  expect(await siltView(scene, '--out', 'site')).toMatchObject({ code: 0 });
  expect(await siltView(scene, '--out', 'site')).toMatchObject({
    code: 2,
    output: expect.stringContaining('--overwrite'),
  });
  const { page } = await newPage(200, 200);
  const rapier = page.waitForResponse('**/deep/rapier3d.js');
  await page.goto(await serveFolder(join(app, 'site'), '/deep/'));
  expect((await rapier).ok()).toBe(true);
  const { picture, runFor, drag } = viewerOn(page);
  const water = async () => patchOf(await picture(), isWater);
  await runFor(0.02);
  const start = await water();
  await drag(start, 30);
  await expect.poll(async () => (await water()).x, PATIENCE).toBeGreaterThan(start.x + 5);

  await page.keyboard.press(' ');
  await page.keyboard.press('r');
  await expect.poll(async () => Math.abs((await water()).x - start.x), PATIENCE).toBeLessThan(0.5);
  await drag({ x: 20, y: 60 }, 100, 'right');
  await expect.poll(async () => (await water()).x, PATIENCE).toBeGreaterThan(100);
});

test('without WebGPU the page says so', async () => {
  const { url } = await siltView();
  const { page } = await newPage(320, 320);
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
  await page.goto(url);
  await expect.poll(() => page.getByRole('alert').textContent(), PATIENCE).toContain('no WebGPU');
});
