// Shortens the names and spaces of WESL modules, which still link afterwards.
import { declarationsOf, importsOf, type Declaration } from '../gpu/wesl/module.ts';
import { markOf } from '../gpu/wesl/minified.ts';
import { tokenize, type Token } from '../gpu/wesl/tokens.ts';

type Sources = Record<string, string>;

interface Module {
  path: string;
  declarations: Declaration[];
  /** The full path of each name that it imports. */
  imports: Map<string, string>;
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const CAPITALS = LETTERS.map((letter) => letter.toUpperCase());
/** Each names a module, and begins the names that it declares. */
const PREFIXES = LETTERS.flatMap((second) => CAPITALS.map((first) => first + second));
/** Signs that would read as another if the space between them went. */
const JOINING = /^(--|\+\+|&&|\|\||<<|\/[/*]|[-+*/%&|^<>=!]=|->)$/;
const WORD = /\w+/g;
/** Swizzles, and the members of what WGSL's own functions return. */
const BUILT_IN = /^([xyzw]{1,4}|[rgba]{1,4}|old_value|exchanged|fract|whole|exp)$/;
const CONSTANT = /^constants::([A-Z][A-Z\d_]*)$/;

function shortName(index: number, letters: string[]): string {
  const letter = letters[index % letters.length];
  const round = Math.floor(index / letters.length);
  return round === 0 ? letter : letter + (round - 1);
}

/** Every function gets the same few names, which compress best. */
function shortenLocals({ tokens }: Declaration, inModule: Set<string | undefined>): void {
  const globals = new Set(tokens.filter(({ local }) => local === false).map(({ text }) => text));
  // Under some conditions, such a name may mean the module's.
  const isKept = (name: string): boolean => globals.has(name) || inModule.has(name);
  const names = new Map<string, string>();
  let count = 0;
  for (const token of tokens.filter(({ text, local }) => local && !isKept(text))) {
    while (!names.has(token.text)) {
      const name = shortName(count++, LETTERS);
      if (!isKept(name) && !/^f(16|32|64)$|^[iu](8|16|32|64)$/.test(name)) names.set(token.text, name);
    }
    token.text = names.get(token.text)!;
  }
}

function joined(tokens: Token[]): string {
  const pieces = tokens.map(({ space, text }, at) => {
    const last = tokens[at - 1]?.text.at(-1) ?? '';
    const next = tokens[at + 1]?.text;
    if (text === ',' && (next === '}' || next === ')')) return '';
    const isNeeded = space && (/^[\w.]\w$/.test(last + text[0]) || JOINING.test(last + text[0]));
    return (isNeeded ? ' ' : '') + text.replace(/^(\d+)\.0(f?)$/, '$1.$2').replace(/^0(\.\d)/, '$1');
  });
  return pieces.join('');
}

const isImport = ({ keyword }: Declaration): boolean => keyword === 'import';

/** An import with a condition or a new name stays as it is. */
const isPlainImport = (each: Declaration): boolean =>
  isImport(each) && each.tokens.every(({ text }) => text !== '@' && text !== 'as');

const fullPath = (path: string, name: string): string =>
  `package::${path.replace('.wgsl', '').replaceAll('/', '::')}::${name}`;

function parse(path: string, source: string): Module {
  const declarations = declarationsOf(tokenize(source), path);
  const imports = new Map(declarations.filter(isImport).flatMap(importsOf));
  const names = new Set([...imports.keys(), ...declarations.map(({ name }) => name)]);
  for (const declaration of declarations) shortenLocals(declaration, names);
  return { path, declarations, imports };
}

/** The words that must stay: those whose meaning can vary, and with them those that the host finds things by. */
function keptWords(modules: Module[], outside: string): [unsure: Set<string>, kept: Set<string>] {
  const all = modules.flatMap(({ declarations }) => declarations);
  const text = all.map(({ tokens }) => joined(tokens)).join('');
  const byName = text.match(/@binding[^:]+|constants::[^;]+|@\w+(\([^)]*)?/g) ?? [];
  const unsure = all.flatMap((each) =>
    isImport(each) && !isPlainImport(each)
      ? each.tokens
      : each.tokens.filter(({ text, local }) => !isImport(each) && (local || text.includes('::'))),
  );
  const varying = unsure.map(({ text }) => text).join(' ');
  return [new Set(varying.match(WORD)), new Set([outside, 'main', ...byName, varying].join(' ').match(WORD))];
}

function renameMembers(modules: Module[], kept: Set<string>): void {
  const all = modules.flatMap(({ declarations }) => declarations.filter((each) => !isImport(each)));
  const words = new Set(all.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  const isDeclared = ({ keyword, tokens }: Declaration, at: number): boolean =>
    keyword === 'struct' && tokens[at + 1]?.text === ':';
  const names = new Map<string, string>();
  let count = 0;
  for (const { text } of all.flatMap((each) => each.tokens.filter((_, at) => isDeclared(each, at)))) {
    while (!BUILT_IN.test(text) && !kept.has(text) && !names.has(text)) {
      const short = shortName(count++, CAPITALS);
      if (!words.has(short) && !kept.has(short)) names.set(text, short);
    }
  }
  for (const each of all) {
    const members = each.tokens.filter((_, at) => isDeclared(each, at) || each.tokens[at - 1]?.text === '.');
    for (const token of members) token.text = names.get(token.text) ?? token.text;
  }
}

/** The short name of each declaration that can have one, by its full path. */
function shortNames(modules: Module[], unsure: Set<string>, kept: Set<string>): Map<string, string> {
  const names = new Map<string, string>();
  const imported = new Set(modules.flatMap(({ imports }) => [...imports.values()]));
  modules.forEach(({ path, declarations }, at) => {
    const stays = (name: string): boolean => (imported.has(fullPath(path, name)) ? unsure : kept).has(name);
    const own = new Set(declarations.flatMap(({ name }) => (name && !stays(name) ? name : [])));
    let [shared, local] = [0, 0];
    for (const name of own) {
      let short;
      // What no other module uses gets the same few names in each, which compress best.
      do
        short = imported.has(fullPath(path, name))
          ? PREFIXES[at] + shortName(shared++, LETTERS)
          : shortName(local++, CAPITALS);
      while (kept.has(short));
      names.set(fullPath(path, name), short);
    }
  });
  return names;
}

/** One statement for each module that they come from. */
function importing(paths: string[]): string {
  const homes = new Map<string, string[]>();
  for (const path of paths) {
    const cut = path.lastIndexOf(':') + 1;
    homes.set(path.slice(0, cut), [...(homes.get(path.slice(0, cut)) ?? []), path.slice(cut)]);
  }
  return Array.from(homes, ([home, names]) => `import ${home}${names[1] ? `{${names}}` : names};`).join('');
}

function rewritten(
  { path, declarations, imports }: Module,
  names: Map<string, string>,
  kept: Set<string>,
  prefix: string,
): string {
  const isImplied = (from: string): boolean => names.has(from) || CONSTANT.test(from);
  const plain = declarations.filter(isPlainImport).flatMap(importsOf);
  const tokens = declarations.filter((each) => !isPlainImport(each)).flatMap(({ tokens }) => tokens);
  for (const token of tokens.filter(({ local }) => local === false))
    token.text = names.get(imports.get(token.text) ?? fullPath(path, token.text)) ?? token.text;
  for (const { name, tokens: own } of declarations) {
    const short = name && kept.has(name) && names.get(fullPath(path, name));
    if (short) own.find(({ text }) => text === short)!.text = `${short}__${name}`;
  }
  return markOf(prefix) + importing(plain.map(([, from]) => from).filter((from) => !isImplied(from))) + joined(tokens);
}

/**
 * `outside` is all other code that may use these modules' names. A word that it has is not renamed. A module that
 * `isOpen` has other code joined to it, so it keeps its imports.
 */
export function minify(sources: Sources, outside: string, isOpen?: (path: string) => boolean): Sources {
  const modules = Object.entries(sources).map(([path, source]) => parse(path, source));
  if (modules.length > PREFIXES.length) throw new Error('There are too many shader modules to name with two letters.');
  const open = modules.filter(({ path }) => isOpen?.(path));
  const [unsure, kept] = keptWords(modules, [outside, ...open.map(({ path }) => sources[path])].join(' '));
  renameMembers(modules, kept);
  // An open module is left as it is, so its names have no short ones.
  for (const { name } of open.flatMap(({ declarations }) => declarations)) if (name) unsure.add(name);
  const names = shortNames(modules, unsure, kept);
  const textOf = (module: Module, at: number): string =>
    open.includes(module)
      ? joined(module.declarations.flatMap(({ tokens }) => tokens))
      : rewritten(module, names, kept, PREFIXES[at]);
  return Object.fromEntries(modules.map((module, at) => [module.path, textOf(module, at)]));
}
