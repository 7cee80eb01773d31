// esbuild makes a file of each set of modules that the same entry points reach, and every `import()` is an entry point. So
// the parts that come on demand would cut the engine into over 50 files, which compress far less well than one. Here each
// part is made to reach the whole engine, by an import of no names, which adds nothing to a page that has no engine.
import { appendFile, readdir, readFile } from 'node:fs/promises';
import { posix, sep } from 'node:path';
import ts from 'typescript';

const dist = new URL('../../dist/', import.meta.url);
/** Other folders have entry points of their own, which must load no engine. */
const OF_ENGINE = /^(backends|generated|mpm|scene|shapes|simulation)\/.*\.js$/;
const ENGINES = ['simulation/gpu.js', 'simulation/cpu.js'];

function dynamicImports(node: ts.Node): string[] {
  const isImport = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  const paths = isImport ? node.arguments.filter(ts.isStringLiteral).map(({ text }) => text) : [];
  node.forEachChild((child) => void paths.push(...dynamicImports(child)));
  return paths;
}

const files = (await readdir(dist, { recursive: true })).map((file) => file.replaceAll(sep, '/'));
const parts = new Set<string>();
for (const file of files.filter((each) => OF_ENGINE.test(each))) {
  const source = ts.createSourceFile(file, await readFile(new URL(file, dist), 'utf8'), ts.ScriptTarget.Latest);
  for (const path of dynamicImports(source)) parts.add(posix.join(posix.dirname(file), path));
}
for (const part of [...parts].filter((each) => OF_ENGINE.test(each))) {
  const lines = ENGINES.map((engine) => `import {} from './${posix.relative(posix.dirname(part), engine)}';\n`);
  await appendFile(new URL(part, dist), lines.join(''));
}
