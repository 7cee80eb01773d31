// Shortens the names and spaces of WESL modules, which still link afterwards.
import { declarationsOf, importsOf, type Declaration } from '../gpu/wesl/module.ts';
import { tokenize, type Token } from '../gpu/wesl/tokens.ts';

type Sources = Record<string, string>;

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** Signs that would read as another if the space between them went. */
const JOINING = /^(--|\+\+|&&|\|\||<<|\/[/*]|[-+*/%&|^<>=!]=|->)$/;
const WORD = /\w+/g;
/** WGSL's own names, members and swizzles are in lower case, and few have two words. */
const OWN_NAME = /^[A-Z]|_/;
const BUILT_IN = /^(old_value|read_write|const_assert|_)$/;

function shortName(index: number, letters: string[]): string {
  const [letter, round] = [letters[index % letters.length], Math.floor(index / letters.length)];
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
    const [last, next] = [tokens[at - 1]?.text.at(-1) ?? '', tokens[at + 1]?.text];
    if (text === ',' && (next === '}' || next === ')')) return '';
    const isNeeded = space && (/^[\w.]\w$/.test(last + text[0]) || JOINING.test(last + text[0]));
    return (isNeeded ? ' ' : '') + text.replace(/^(\d+)\.0(f?)$/, '$1.$2').replace(/^0(\.\d)/, '$1');
  });
  return pieces.join('');
}

/** The names that the modules declare for each other, and their structs' members. */
function declaredBy({ keyword, name, tokens }: Declaration): string[] {
  const members = tokens.filter((_, at) => keyword === 'struct' && tokens[at + 1]?.text === ':');
  return [name ?? '', ...members.map(({ text }) => text)];
}

/** `outside` is all other code that may use these modules' names. A word that it has is not renamed. */
export function minify(sources: Sources, outside: string): Sources {
  const modules = Object.entries(sources).map(
    ([path, source]) => [path, declarationsOf(tokenize(source), path)] as const,
  );
  for (const [, declarations] of modules) {
    const names = declarations.flatMap((each) =>
      each.keyword === 'import' ? importsOf(each).map(([name]) => name) : each.name,
    );
    for (const declaration of declarations) shortenLocals(declaration, new Set(names));
  }
  const all = modules.flatMap(([, declarations]) => declarations);
  const text = all.map(({ tokens }) => joined(tokens)).join('');
  // The host finds modules and bindings, and gives constants and conditions, by name.
  const byName = text.match(/@binding[^:]+|constants::[^;]+|@\w+(\([^)]*)?/g) ?? [];
  const kept = new Set([outside, ...Object.keys(sources), ...byName].join(' ').match(WORD));
  const words = new Set([...kept, ...text.match(WORD)!]);
  const capitals = LETTERS.map((letter) => letter.toUpperCase());
  const names = new Map<string, string>();
  let count = 0;
  for (const name of all.flatMap(declaredBy)) {
    while (OWN_NAME.test(name) && !BUILT_IN.test(name) && !kept.has(name) && !names.has(name)) {
      const short = shortName(count++, capitals);
      if (!words.has(short)) names.set(name, short);
    }
  }
  const renamed = (declarations: Declaration[]): string =>
    joined(declarations.flatMap(({ tokens }) => tokens)).replace(WORD, (word) => names.get(word) ?? word);
  return Object.fromEntries(modules.map(([path, declarations]) => [path, renamed(declarations)]));
}
