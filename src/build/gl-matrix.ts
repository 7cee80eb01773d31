// esbuild keeps every function of a namespace that a package re-exports, as gl-matrix does `vec3`. So dist/ imports each
// one from its own file, which `imports` in package.json finds for Node and for bundlers.
import { readdir, readFile, writeFile } from 'node:fs/promises';

const dist = new URL('../../dist/', import.meta.url);
const IMPORT = /^import \{(.*)\} from 'gl-matrix';$/gm;

const direct = (name: string): string =>
  `import * as ${name} from '#gl-matrix/${name === 'glMatrix' ? 'common' : name}';`;

for (const file of (await readdir(dist, { recursive: true })).filter((each) => each.endsWith('.js'))) {
  const url = new URL(file, dist);
  const code = await readFile(url, 'utf8');
  const rewritten = code.replace(IMPORT, (_, names: string) => (names.match(/\w+/g) ?? []).map(direct).join(' '));
  if (rewritten !== code) await writeFile(url, rewritten);
}
