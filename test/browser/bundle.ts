// Builds a page against the packed library, and tells what it fetches at once from what it fetches on demand.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { build, type Rolldown } from 'vite';
import { inject } from 'vitest';
import { PLAIN } from './vite.ts';

type Chunk = Rolldown.OutputChunk;

const sizeOf = (chunks: Chunk[]) => chunks.reduce((bytes, { code }) => bytes + gzipSync(code).length, 0);

function writePage(app: string, exports: string) {
  const name = exports.replace(/\W+/g, '-');
  const input = join(app, `${name}.js`);
  writeFileSync(join(app, `${name}used.js`), exports);
  writeFileSync(input, `import * as used from './${name}used.js'; globalThis.used = used;`);
  return input;
}

const ESBUILD = { bundle: true, minify: true, splitting: true, format: 'esm' } as const;

/** All of the library as esbuild builds it for a page, which fetches each part only when it is needed. Gives its path. */
export async function libraryByEsbuild() {
  const app = inject('app');
  const input = join(app, 'library.js');
  writeFileSync(input, "export * from 'silt-mpm';");
  await esbuild.build({
    ...ESBUILD,
    entryPoints: [input],
    outdir: join(app, 'built'),
    define: { process: 'undefined' },
  });
  return join(app, 'built/library.js');
}

/** The gzipped size of each file that the page fetches at once, if esbuild builds it. */
export async function sizesByEsbuild(exports: string) {
  const app = inject('app');
  const input = writePage(app, exports);
  const { metafile, outputFiles } = await esbuild.build({
    ...{ absWorkingDir: app, entryPoints: [input], outdir: 'split', write: false, metafile: true },
    ...ESBUILD,
  });
  const fetched = new Set([`split/${relative(app, input)}`]);
  for (const file of fetched)
    for (const { kind, path } of metafile.outputs[file].imports) if (kind === 'import-statement') fetched.add(path);
  const sizes = [...fetched].map(
    (file) => gzipSync(outputFiles.find(({ path }) => path.endsWith(file))!.contents).length,
  );
  console.log(exports, 'by esbuild', sizes);
  return sizes;
}

/** `exports` is the page's one module, such as `export * from 'silt-mpm'`. Sizes are gzipped. */
export async function bundle(exports: string) {
  const app = inject('app');
  const input = writePage(app, exports);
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
