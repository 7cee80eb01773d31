// Users get minified shaders, while nearly all other tests run the source.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, inject, test } from 'vitest';
import { link } from '../../src/gpu/wesl/link.ts';
import { declarationsOf, importsOf } from '../../src/gpu/wesl/module.ts';
import { NAME, tokenize } from '../../src/gpu/wesl/tokens.ts';
import { hash } from '../../src/math/hash.ts';

async function shadersIn(folder: string): Promise<Record<string, string>> {
  const files = readdirSync(folder).filter((file) => /^\w+\.[jt]s$/.test(file));
  const modules = await Promise.all(files.map((file) => import(join(folder, file))));
  const exported = modules.flatMap((module) => Object.entries(module));
  return Object.assign({}, ...exported.filter(([name]) => name.endsWith('Shaders')).map(([, sources]) => sources));
}

const source = await shadersIn(fileURLToPath(new URL('../../src/generated', import.meta.url)));
const packed = await shadersIn(join(inject('app'), 'node_modules/silt-mpm/dist/generated'));

/** Stand-ins for the constants and the modules that the host writes. */
const constants = {};
const written = {};
for (const [path, text] of Object.entries(source)) {
  const imports = declarationsOf(tokenize(text), path).filter(({ keyword }) => keyword === 'import');
  for (const [, from] of imports.flatMap(importsOf)) {
    const [head, ...steps] = from.split('::');
    const [name, home] = [steps.pop(), `${steps.join('/')}.wgsl`];
    if (head === 'constants') constants[name] = 0;
    else if (!source[home] && !written[home]?.includes(` ${name} `))
      written[home] = `${written[home] ?? ''}const ${name} = 0;`;
  }
}

/** The linked code, with each name that it declares replaced by a number, in the order of first use. */
function outline(sources, root, conditions) {
  const { code } = link({ sources: { ...sources, ...written }, root, conditions, constants });
  const declarations = declarationsOf(tokenize(code), root);
  const globals = declarations.map(({ name }) => name);
  const members = [];
  const numbered = (names, name) => (names.includes(name) ? names.indexOf(name) : names.push(name) - 1);
  return declarations.map(({ keyword, tokens }) => {
    const locals = [];
    const words = tokens.map(({ text, local }, at) => {
      const [before, next] = [tokens[at - 1]?.text, tokens[at + 1]?.text];
      if (text === ',' && ')}'.includes(next)) return '';
      if (!NAME.test(text)) return text;
      if (before === '.' || (keyword === 'struct' && next === ':')) return `member${numbered(members, text)} `;
      if (local) return `local${numbered(locals, text)} `;
      return local === false && globals.includes(text) ? `global${globals.indexOf(text)} ` : `${text} `;
    });
    // A number may have lost a zero.
    return words.join('').replace(/\d*\.\d*/g, (number) => (number === '.' ? number : String(Number(number))));
  });
}

/** The source's outline under each of these that it can have: some conditions rule each other out. */
const possibleOutlines = (root, choices) =>
  choices.flatMap((conditions) => {
    try {
      return [{ conditions, theirs: outline(source, root, conditions) }];
    } catch {
      return [];
    }
  });

test('under any conditions, each packed shader links to what its source does, but for names', () => {
  expect(Object.keys(packed).sort()).toEqual(Object.keys(source).sort());
  const names = [
    ...new Set(Object.values(source).flatMap((text) => text.match(/(?<=@(el)?if\([^\n]*)[A-Z]\w+/g) ?? [])),
  ];
  const draw = (seed) => Object.fromEntries(names.map((name, at) => [name, hash(hash(seed) + at) % 2 === 0]));
  const choices = [{}, Object.fromEntries(names.map((name) => [name, true])), draw(1), draw(2)];
  for (const root of Object.keys(source)) {
    const possible = possibleOutlines(root, choices);
    expect(possible.length, root).toBeGreaterThan(0);
    for (const { conditions, theirs } of possible) {
      const ours = outline(packed, root, conditions);
      // After the first difference, all the numbers differ.
      const first = theirs.findIndex((declaration, at) => declaration !== ours[at]);
      expect([ours[first], ours.length], root).toEqual([theirs[first], theirs.length]);
    }
  }
});
