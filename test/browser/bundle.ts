// Builds a page against the packed library, and tells what it fetches at once from what it fetches on demand.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { inject } from 'vitest';
import { PLAIN } from './vite.ts';

type Chunk = Rolldown.OutputChunk;

const sizeOf = (chunks: Chunk[]) => chunks.reduce((bytes, { code }) => bytes + gzipSync(code).length, 0);

/** `exports` is the page's one module, such as `export * from 'silt-mpm'`. Sizes are gzipped. */
export async function bundle(exports: string) {
  const app = inject('app');
  const name = exports.replace(/\W+/g, '-');
  const input = join(app, `${name}.js`);
  writeFileSync(join(app, `${name}used.js`), exports);
  writeFileSync(input, `import * as used from './${name}used.js'; globalThis.used = used;`);
  const built = await build({ ...PLAIN, root: app, build: { write: false, rolldownOptions: { input } } });
  const chunks = (built as Rolldown.RolldownOutput).output.filter((file) => file.type === 'chunk');
  const named = (names: string[]) => chunks.filter(({ fileName }) => names.includes(fileName));
  const withImports = (first: Chunk) => {
    const fetched = new Set([first]);
    for (const { imports } of fetched) for (const chunk of named(imports)) fetched.add(chunk);
    return [...fetched];
  };
  const eager = withImports(chunks.find(({ isEntry }) => isEntry)!);
  // Each `import()` is a part, less what has been fetched before it. Code that two parts share counts in both.
  const fetchedWith = new Map(eager.map((chunk) => [chunk, eager]));
  const parts: { path: string; bytes: number }[] = [];
  for (const [{ dynamicImports }, before] of fetchedWith) {
    for (const chunk of named(dynamicImports).filter((each) => !fetchedWith.has(each))) {
      const added = withImports(chunk).filter((each) => !before.includes(each));
      for (const each of added) fetchedWith.set(each, [...before, ...added]);
      const path = (chunk.facadeModuleId ?? chunk.moduleIds.at(-1)!).replace(/.*\/dist\//, '');
      parts.push({ path, bytes: sizeOf(added) });
    }
  }
  const sizes = { eager: sizeOf(eager), parts, total: sizeOf(chunks) };
  console.log(exports, sizes);
  return { ...sizes, modules: chunks.flatMap(({ moduleIds }) => moduleIds).join('\n') };
}
