import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { change, colorAt, differs, isBlue, isRed, isWater, patchOf } from '../render/pixels.ts';
import { PATIENCE, screenshot, testBrowser } from './harness.ts';
import { buildPage } from './vite.ts';

declare function tick(milliseconds: number): Promise<void>;

const newPage = await testBrowser();

/** Frames come when the test says, so that what it sees does not depend on the machine's speed. */
async function openExample(name: string, width: number, height: number) {
  const { page } = await newPage(width, height);
  await page.addInitScript(() => {
    const waiting: FrameRequestCallback[] = [];
    let now = 0;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    const tick = (milliseconds: number) => {
      now += milliseconds;
      return Promise.all(waiting.splice(0).map((callback) => callback(now)));
    };
    Object.assign(window, { tick });
  });
  return { page, url: await buildPage(`web/${name}`) };
}

async function after(page: Page, frames: number, milliseconds: number) {
  for (let frame = 0; frame < frames; frame++) await page.evaluate((step) => tick(step), milliseconds);
  return screenshot(page.locator('canvas'));
}

async function firstPicture(page: Page, url: string) {
  await page.goto(url);
  await expect.poll(async () => patchOf(await after(page, 1, 0), isBlue).share, PATIENCE).toBeGreaterThan(0);
  return after(page, 0, 0);
}

test('the plain loop: the dam breaks, and the pointer keeps the water on either side', async () => {
  const { page, url } = await openExample('loop', 160, 90);
  const start = await firstPicture(page, `${url}?cell=0.16`);
  // Left alone, the wave would by now be climbing the right wall.
  await page.mouse.move(1, 45);
  const left = await after(page, 7, 100);
  expect(change(start, left)).toBeGreaterThan(0.02);
  expect(patchOf(left, isWater).x).toBeLessThan(70);
  await page.mouse.move(159, 45);
  expect(patchOf(await after(page, 6, 100), isWater).x).toBeGreaterThan(90);
});

test('three.js with Rapier: the player digs sand and pours the bucket', async () => {
  const { page, url } = await openExample('sandbox', 160, 120);
  const start = await firstPicture(page, `${url}?cell=0.09`);
  // In so small a window the form covers the scene.
  await page.addStyleTag({ content: 'form { white-space: nowrap }' });
  await page.getByLabel('Spade').check();
  await page.mouse.move(120, 82);
  await page.mouse.down();
  await after(page, 3, 50);
  await page.mouse.move(90, 82);
  const dug = await after(page, 5, 50);
  await page.mouse.up();
  // The sand has heaped up ahead of the spade, which is still right of x = 90, and further off it has only settled.
  const changeNear = (column: number) =>
    patchOf(dug, (color, x, y) => Math.hypot(x - column, y - 79) < 7 && differs(color, colorAt(start, x, y))).share;
  expect(changeNear(83)).toBeGreaterThan(2 * changeNear(40));
  expect(patchOf(dug, isBlue).y).toBeLessThan(patchOf(dug, isRed).y);

  await page.getByLabel('Bucket').check();
  await page.mouse.move(50, 68);
  await page.mouse.down();
  const poured = await after(page, 13, 50);
  expect(patchOf(poured, isBlue).y).toBeGreaterThan(patchOf(poured, isRed).y + 5);
});
