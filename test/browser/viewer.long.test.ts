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

test('the viewer runs a scene, colours it, follows its file, and lets it be edited, shared and replaced', async () => {
  const { url } = await siltView(writeScene('pond & co.json', POND));
  const { page } = await newPage(320, 400);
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

  // The keys work after a click in the panel.
  await page.getByRole('checkbox', { name: 'liquid surface' }).dblclick();
  await page.keyboard.press('s');
  await expect.poll(time, PATIENCE).toBe(0.04);
  await page.getByRole('combobox', { name: 'color' }).selectOption('x');
  await expect.poll(() => page.textContent('#legend'), PATIENCE).toMatch(/^x \(mm\)200250/);
  await page.getByRole('combobox', { name: 'color' }).selectOption('material');

  // The page follows the saved file, and shows the command line's warnings.
  const hidden = { ...POND.bodies[0], shape: { type: 'box', min: [2, 2], max: [2.1, 2.1] } };
  const saved = { ...POND, description: 'Saved', gravity: [0, -9], bodies: [...POND.bodies, hidden] };
  writeScene('pond & co.json', saved);
  await expect.poll(() => page.textContent('#description'), PATIENCE).toBe('Saved');
  await expect.poll(time, PATIENCE).toBe(0);
  expect(await page.textContent('#warnings')).toContain('bodies[1]');
  const standing = await picture();
  await page.getByRole('textbox', { name: 'gravity' }).fill('0');
  await page.getByRole('button', { name: 'step' }).click();
  await expect.poll(time, PATIENCE).toBe(0.02);
  expect(change(standing, await picture())).toBe(0);
  await page.getByRole('textbox', { name: 'gravity' }).fill('2');
  await page.getByRole('button', { name: 'pause' }).click();
  await expect.poll(async () => change(standing, await picture()), PATIENCE).toBeGreaterThan(0.01);
  expect(await page.textContent('#notice')).toBe('');

  // A fault is told at its line, and the last scene plays on. A link holds the text.
  await page.getByRole('button', { name: 'edit' }).click();
  const editor = page.getByRole('textbox', { name: "The scene's text" });
  await editor.fill('{\n  "dim": 2,\n  "cellSize": -1\n}');
  await expect.poll(() => page.textContent('#faults'), PATIENCE).toMatch(/^Line 3: cellSize: must be above 0/);
  await runFor(0.02);
  const typed = JSON.stringify({ ...POND, description: 'Typed é' });
  await editor.fill(typed);
  await expect.poll(() => page.textContent('#description'), PATIENCE).toBe('Typed é');
  await page.getByRole('button', { name: 'link' }).click();
  await page.getByText('The link is').waitFor();
  const link = page.url();
  await page.goto(`${url}#no-such-scene`);
  await expect.poll(() => page.textContent('#notice'), PATIENCE).toContain('There is no scene "no-such-scene"');
  await page.goto(link.slice(0, -12));
  await expect.poll(() => page.textContent('#notice'), PATIENCE).toContain('This link is damaged');
  await page.goto(link);
  await expect.poll(() => editor.inputValue(), PATIENCE).toBe(typed);

  // A scene that is dropped asks for the files that it names.
  const file = (name: string, text: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  const bodies = [{ material: '<b>water', shape: { type: 'points', file: 'data/Drops.csv' } }];
  await page.setInputFiles('#open', file('mine.json', JSON.stringify({ ...POND, bodies }, null, 1)));
  await expect.poll(() => page.textContent('#faults'), PATIENCE).toMatch(/^Line \d+: .*Drops.csv.*Drop it on/);
  await page.setInputFiles('#open', file('drops.csv', 'x,y\n0.3,0.3\n0.32,0.3\n'));
  await expect.poll(() => page.textContent('#readout'), PATIENCE).toMatch(/^2 particles/);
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
  const { page } = await newPage(240, 310);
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
  await expect.poll(async () => (await water()).x, PATIENCE).toBeGreaterThan(120);
  await page.keyboard.press('r');
  await expect.poll(async () => Math.abs((await water()).x - start.x), PATIENCE).toBeLessThan(0.5);

  const touch = await page.context().newCDPSession(page);
  const { y } = (await page.locator('canvas').boundingBox())!;
  const fingers = (type: 'touchStart' | 'touchMove', spread: number) =>
    touch.send('Input.dispatchTouchEvent', {
      type,
      touchPoints: [-1, 1].map((side, id) => ({ id, x: 120 + side * spread, y: y + 60 })),
    });
  await fingers('touchStart', 80);
  await fingers('touchMove', 40);
  await expect.poll(async () => (await water()).share, PATIENCE).toBeLessThan(start.share / 2);
});

test('without WebGPU the page says so', async () => {
  const { url } = await siltView();
  const { page } = await newPage(320, 320);
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, 'gpu'));
  await page.goto(url);
  await expect.poll(() => page.getByRole('alert').textContent(), PATIENCE).toContain('no WebGPU');
});
