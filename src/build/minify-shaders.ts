// Shrinks the shaders in dist/, which are a quarter of what a page downloads. The source keeps them readable.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import ts from 'typescript';
import { minify } from './minify.ts';

const dist = new URL('../../dist/', import.meta.url);
/** Users put these in shaders of their own, and read them there. */
const READABLE = /^primitives\/bin_/;
/** Users' materials and dispatches use the names in these. */
const PUBLIC = /^materials\/(custom|state)\.|\/user_types\./;

const PROSE = /^[^(){}:=]* [^(){}:=]*$/;

/** The host writes some modules itself, and names others' declarations in them. */
function stringsIn(node: ts.Node): string {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return '';
  if (ts.isStringLiteral(node) && PROSE.test(node.text)) return '';
  const strings = ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node) ? [node.text] : [];
  node.forEachChild((child) => void strings.push(stringsIn(child)));
  return strings.join(' ');
}

const scripts = (await readdir(dist, { recursive: true })).filter((file) =>
  /^(?!viewer|cli|node|io).*\.js$/.test(file),
);
const generated = new Map<URL, string>();
const sources: Record<string, string> = {};
const outside: string[] = [];
for (const file of scripts) {
  const url = new URL(file, dist);
  const code = await readFile(url, 'utf8');
  if (!file.startsWith('generated')) {
    outside.push(stringsIn(ts.createSourceFile(file, code, ts.ScriptTarget.Latest)));
    continue;
  }
  generated.set(url, code);
  for (const [name, some] of Object.entries<Record<string, string>>(await import(url.href))) {
    for (const [path, source] of name.endsWith('Shaders') ? Object.entries(some) : []) {
      if (READABLE.test(path)) outside.push(source);
      else sources[path] = source;
    }
  }
}

const minified = Object.entries(minify(sources, outside.join(' '), (path) => PUBLIC.test(path)));
const entry = (path: string, source: string): string => `${JSON.stringify(path)}: ${JSON.stringify(source)}`;
for (const [url, code] of generated) {
  const shrunk = minified.reduce(
    (text, [path, source]) => text.replace(entry(path, sources[path]), () => entry(path, source)),
    code,
  );
  await writeFile(url, shrunk);
}
