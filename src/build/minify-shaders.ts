// Shrinks the solver's shaders in dist/, which are a quarter of what a page downloads. The source keeps them readable.
import { readdir, readFile, writeFile } from 'node:fs/promises';

type Sources = Record<string, string>;

const generated = new URL('../../dist/generated/', import.meta.url);
const folders: Record<string, Sources> = {};
for (const file of (await readdir(generated)).filter((name) => name.endsWith('.js'))) {
  const folder = file.slice(0, -'.js'.length);
  folders[folder] = (await import(new URL(file, generated).href))[`${folder}Shaders`] ?? {};
}

/** A name of two words or more. */
const NAME = /\b[a-z]+(?:_[a-z0-9]+)+\b/gi;
const DECLARED = /(?<=\b(?:fn|let|var|const) )\w+_\w+|\w+_\w+(?=: )/g;
/** Users' code calls functions of the other folders, so only these are renamed. */
const RENAMED = ['mpm', 'shapes'];

const textOf = (names: string[]): string => names.flatMap((name) => Object.values(folders[name])).join('\n');
const text = textOf(RENAMED);
// The host finds modules and bindings, and gives constants, by name.
const elsewhere = [
  textOf(Object.keys(folders).filter((name) => !RENAMED.includes(name))),
  ...RENAMED.flatMap((name) => Object.keys(folders[name])),
  ...(text.match(/@binding.*|constants::[^;]+/g) ?? []),
];
const kept = new Set(elsewhere.join('\n').match(NAME));
const declared = [...new Set(text.match(DECLARED))].filter((name) => !kept.has(name));
const shortNames = new Map(declared.map((name, at) => [name, `n${at}`]));

function minified(source: string): string {
  const renamed = source.replace(NAME, (name) => shortNames.get(name) ?? name);
  // A space stays between two words, and between two signs that could join.
  return renamed.replace(/\s+/g, ' ').replace(/ ?([{}(),;:]) ?|(?<=\W) (?=\w)|(?<=\w) (?=\W)/g, '$1');
}

for (const folder of [...RENAMED, 'math', 'materials', 'backends']) {
  const file = new URL(`${folder}.js`, generated);
  let code = await readFile(file, 'utf8');
  for (const source of Object.values(folders[folder])) {
    code = code.replace(JSON.stringify(source), () => JSON.stringify(minified(source)));
  }
  await writeFile(file, code);
}
