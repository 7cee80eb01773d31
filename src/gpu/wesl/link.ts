// Links WESL modules into one WGSL text, with only what the root module reaches. It works on tokens and leaves all
// checking to the compiler, because the `wesl` package's full parser would be a sixth of what a page downloads.
// Tests hold it to that package's results.
import type { Constants } from '../constants.ts';
import { BOTH_NAMES, impliedHome } from './minified.ts';
import { declarationsOf, importsOf, type Declaration } from './module.ts';
import { chosen, textOf, tokenize, type Token } from './tokens.ts';

export interface ShaderSource {
  /** WESL modules by path, from `src/generated/`. */
  sources: Record<string, string>;
  /** The path of the root module, such as `mpm/grid_update.wgsl`. */
  root: string;
  /** Values for `@if`. */
  conditions?: Record<string, boolean>;
  constants?: Constants;
}

export interface Linked {
  code: string;
  /** Each name in `code` as its module declared it. Those that clash, as with a user's own, are renamed. */
  declared: Map<string, string>;
  /** The module and line that a line of `code` came from. Lines that a condition left out are not counted. */
  placeOf(line: number): string;
}

type Named = Declaration & { short?: string };

interface Module {
  declarations: Named[];
  imports: Map<string, string>;
}

interface Reach {
  /** With the path of its module. */
  reached: Map<Declaration, string>;
  /** What each use of a name means. */
  meanings: Map<Token, Declaration>;
  /** Names that a declaration cannot keep: WGSL's own, and those that a local would hide. */
  barred: Set<string>;
}

/** Modules that a page fetches after its kernels were described, and that some variant of any may reach. */
export const lateSources: Record<string, string> = {};

const CONSTANTS = 'constants';
const DIRECTIVES = ['enable', 'requires', 'diagnostic'];

function withShortName(declaration: Declaration): Named {
  const [, short, name] = BOTH_NAMES.exec(declaration.name ?? '') ?? [];
  if (!short) return declaration;
  declaration.tokens.find(({ text }) => text === declaration.name)!.text = name;
  return { ...declaration, name, short };
}

/** Finds each declaration that the root reaches. */
function reach({ sources: own, root, conditions = {}, constants = {} }: ShaderSource): Reach {
  const sources = { ...lateSources, ...own };
  const modules = new Map<string, Module>();
  const reached = new Map<Declaration, string>();
  const meanings = new Map<Token, Declaration>();
  const barred = new Set<string>();
  const given = Object.entries(constants).map(([name, value]) => `const ${name} = ${value};`);

  function open(path: string): Module {
    if (modules.has(path)) return modules.get(path)!;
    const source = path === CONSTANTS ? given.join('') : sources[path];
    if (source === undefined) throw new Error(`${root} needs ${path}, which is missing.`);
    const all = declarationsOf(chosen(tokenize(source), conditions), path);
    const declarations = all.filter(({ keyword }) => keyword !== 'import').map(withShortName);
    const imports = new Map(all.filter(({ keyword }) => keyword === 'import').flatMap(importsOf));
    for (const declaration of declarations) if (path === root || !declaration.name) reached.set(declaration, path);
    return modules.set(path, { declarations, imports }).get(path)!;
  }

  function find(path: string, spelled: string): Declaration | undefined {
    const [head, ...rest] = spelled.split('::');
    const steps = [...(open(path).imports.get(head) ?? head).split('::'), ...rest];
    const name = steps.pop();
    const home = steps[0] === 'package' ? `${steps.slice(1).join('/')}.wgsl` : steps.join('/') || path;
    return declaredIn(home, name!, path) ?? declaredIn(impliedHome(sources, path, name!) ?? path, name!, path);
  }

  function declaredIn(home: string, name: string, user: string): Declaration | undefined {
    const [found, again] = open(home).declarations.filter(
      (declaration) => declaration.name === name || declaration.short === name,
    );
    if (again) throw new Error(`${home}:${again.tokens[0].line}: ${name} is declared twice.`);
    if (found) reached.set(found, home);
    else if (home !== user) throw new Error(`${user} needs ${name}, which ${home} lacks.`);
    return found;
  }

  open(root);
  // The map grows as it is walked.
  for (const [{ tokens }, path] of reached) {
    for (const token of tokens.filter(({ local }) => local === false)) {
      const found = find(path, token.text);
      const name = found?.name ?? token.text;
      if (found) meanings.set(token, found);
      if (!found || (name !== token.text && tokens.some(({ text, local }) => local && text === name))) barred.add(name);
    }
  }
  return { reached, meanings, barred };
}

/** `prefix` goes before the names that are not the root's. */
export function link(source: ShaderSource, prefix = ''): Linked {
  const { reached, meanings, barred } = reach(source);
  const declarations = [...reached.keys()];
  const words = new Set(declarations.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  const declared = new Map<string, string>();
  const names = new Map<Declaration, string>();
  for (const [declaration, path] of reached) {
    if (!declaration.name) continue;
    const wanted = (path === source.root ? '' : prefix) + declaration.name;
    const isFree = (name: string): boolean => !declared.has(name) && !(name === wanted ? barred : words).has(name);
    let name = wanted;
    for (let count = 0; !isFree(name); count++) name = `${wanted}_${count}`;
    declared.set(name, declaration.name);
    names.set(declaration, name);
  }
  for (const [token, declaration] of meanings) token.text = names.get(declaration)!;
  const rank = ({ keyword }: Declaration): number => (DIRECTIVES.includes(keyword) ? 0 : 1);
  const texts = declarations.sort((a, b) => rank(a) - rank(b)).map(({ tokens }) => textOf(tokens).trim());
  const placeOf = (line: number): string => {
    const places = declarations.flatMap((each, at) =>
      texts[at].split('\n').map((_, below) => `${reached.get(each)}:${each.tokens[0].line + below}`),
    );
    return places[line - 1] ?? source.root;
  };
  return { code: `${texts.join('\n')}\n`, declared, placeOf };
}
