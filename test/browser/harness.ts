import { decode } from 'fast-png';
import type { Locator, Page } from 'playwright-core';
import { afterAll, expect, inject, onTestFinished } from 'vitest';
import { launch } from '../support/chromium.ts';

/** A software GPU on a busy machine. */
export const PATIENCE = { timeout: 480_000 };

/** A browser for one test file; call it at the top level. An error or warning in a page's console fails its test. */
export async function testBrowser() {
  const browser = await launch(inject('chromium'));
  afterAll(() => browser.close());
  return async function newPage(width: number, height: number): Promise<{ page: Page; complaints: string[] }> {
    const page = await browser.newPage({ viewport: { width, height } });
    page.setDefaultTimeout(PATIENCE.timeout);
    const complaints: string[] = [];
    page.on('console', (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
    page.on('pageerror', (error) => complaints.push(String(error)));
    onTestFinished(async () => {
      await page.close();
      expect(complaints).toEqual([]);
    });
    return { page, complaints };
  };
}

export async function screenshot(element: Locator) {
  const clip = (await element.boundingBox())!;
  // Text over the canvas changes by itself.
  const style = 'p, form, figure, #warnings { visibility: hidden }';
  return decode(await element.page().screenshot({ clip, style }));
}
