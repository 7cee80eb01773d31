import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { loadScene } from '../../src/node/index.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = (path: string) => readFileSync(join(root, path), 'utf8');
// Inside the checkout, so that the code finds its imports.
const scratch = mkdtempSync(join(root, 'test/docs/.run-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function blocksOf(tutorial: string, language: string) {
  const blocks = read(`docs/tutorials/${tutorial}.md`).matchAll(new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, 'g'));
  return Array.from(blocks, ([, code]) => code).join('\n');
}

function run(name: string, code: string) {
  writeFileSync(join(scratch, name), code);
  return import(join(scratch, name));
}

test('the headless tutorial prints what it says, and saves a scene', async () => {
  const [log, saved] = [vi.spyOn(console, 'log').mockImplementation(() => {}), join(scratch, 'sand.json')];
  await run('sand.ts', blocksOf('headless', 'js').replace("'sand.json'", JSON.stringify(saved)));
  const printed = log.mock.calls.map(([line]) => `${line}\n`).join('');
  log.mockRestore();
  expect(printed).toBe(blocksOf('headless', 'text'));
  expect(await loadScene(saved)).toMatchObject({ dim: 2 });
});

test('the game loop tutorial is the example that the browser tests run', () => {
  expect(blocksOf('game-loop', 'ts')).toBe(read('sims/web/loop/main.ts').replace(/.*\n/, ''));
});

describe('the parity tutorial', async () => void (await run('parity.ts', blocksOf('parity', 'ts'))));

test('every link in the manual leads to a file, and to a heading there', () => {
  const pages = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' }).map((page) => `docs/${page}`);
  const anchorsIn = (path: string) =>
    Array.from(read(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of ['README.md', ...pages.filter((each) => each.endsWith('.md'))]) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!http)([^)#\s]*)#?([^)\s]*)\)/g)) {
      const target = file ? join(page, '..', file) : page;
      expect.soft(existsSync(join(root, target)), `${page}: ${link}`).toBe(true);
      if (anchor) expect.soft(anchorsIn(target), `${page}: ${link}`).toContain(anchor);
    }
  }
});
