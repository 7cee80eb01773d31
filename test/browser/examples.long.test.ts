import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { change, isBlue, isRed, isWater, patchOf } from '../render/pixels.ts';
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

test('the sandbox: the player shoots the jelly, fills the hose, turns lava to rock, and loads a save', async () => {
  const { page, url } = await openExample('sandbox', 90, 120);
  await page.goto(`${url}?cell=0.1`);
  await page.waitForFunction('window.game', null, { polling: 200 });
  // In so small a window the buttons would cover the scene.
  await page.addStyleTag({ content: 'body { font-size: 2px }' });
  const ask = (question: string) => page.evaluate(question) as Promise<number>;
  const jelly = () => ask('game.sim.bodies().then(([{ position }]) => position[0])');
  async function play(frames: number) {
    for (let frame = 0; frame < frames; frame++) await page.evaluate('tick(100).then(() => game.sim.stats())');
  }
  const start = await after(page, 1, 0);
  expect(patchOf(start, isRed).share).toBeGreaterThan(0.01);
  // The far stretches are put away.
  expect(await ask('game.state.stored.size')).toBe(2);

  await page.getByRole('button', { name: 'Save' }).dispatchEvent('click');
  await page.getByText('Saved.').waitFor();
  const [saved, particles] = [await jelly(), await ask('game.sim.stats().then(({ particles }) => particles)')];
  await page.keyboard.press('Space');
  await play(4);
  expect(await jelly()).toBeGreaterThan(saved + 0.3);

  await page.keyboard.down('KeyW');
  await play(11);
  await page.keyboard.up('KeyW');
  expect(await ask('game.state.tank')).toBeGreaterThan(0.3);
  expect(await ask('game.state.stored.size')).toBe(1);

  await page.mouse.move(45, 40);
  await page.mouse.down();
  await play(7);
  await page.mouse.up();
  expect(await ask('game.sim.stats().then(({ converted }) => converted)')).toBeGreaterThan(0);
  expect(change(start, await after(page, 0, 0))).toBeGreaterThan(0.1);

  await page.getByRole('button', { name: 'Load' }).dispatchEvent('click');
  await expect.poll(jelly, PATIENCE).toBe(saved);
  expect(await ask('game.sim.stats().then(({ particles }) => particles)')).toBe(particles);
});
