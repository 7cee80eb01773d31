// Finds a module's imports and declarations, and which names in those are local.
import { elementEnd, NAME, pastAttributes, pastParentheses, type Token } from './tokens.ts';

export interface Declaration {
  /** Such as `fn`, `import` or `enable`. */
  keyword: string;
  /** Imports, directives and assertions have none. */
  name?: string;
  tokens: Token[];
}

/** The words in these attributes are not names of anything, even if a declaration is spelled alike. */
const OWN_WORDS = ['builtin', 'interpolate', 'diagnostic', 'if', 'elif'];
const NAMED = ['fn', 'var', 'let', 'const', 'override', 'struct', 'alias'];

/** The place of the name that the keyword at `at` declares. */
function namePlace(tokens: Token[], at: number): number {
  return tokens[at + 1].text === '<' ? tokens.findIndex(({ text }, place) => place > at && text === '>') + 1 : at + 1;
}

/** Sets `local` for each name that is not a member or an attribute. */
function markNames({ keyword, tokens }: Declaration, own: number): void {
  // The names of each open block. A `for` has a scope around its block, which holds the word itself.
  const scopes: string[][] = [];
  // A name is in scope only after its declaration, and a parameter only in the body.
  const coming: string[] = [];
  let declared = -1;
  let ownWordsEnd = 0;
  tokens.forEach((token, at) => {
    const { text } = token;
    const before = tokens[at - 1]?.text;
    if (text === '{' || text === 'for') scopes.push(text === 'for' ? [text] : []);
    if (text === '{' || text === ';') scopes.at(-1)?.push(...coming.splice(0));
    if (text === '}' && scopes.pop() && scopes.at(-1)?.[0] === 'for') scopes.pop();
    if (before === '@' && OWN_WORDS.includes(text)) ownWordsEnd = pastParentheses(tokens, at + 1);
    if (!NAME.test(text) || text === 'for' || before === '.' || before === '@' || at < ownWordsEnd) return;
    const isTyped = tokens[at + 1]?.text === ':' && at !== own;
    if (isTyped && keyword === 'struct') return;
    if (scopes.length > 0 && NAMED.includes(text)) declared = namePlace(tokens, at);
    const isNew = at === declared || (isTyped && scopes.length === 0);
    if (isNew) coming.push(text);
    token.local = isNew || scopes.some((scope) => scope.includes(text));
  });
}

/** The compiler would report a declaration that does not end at some other one, or never see it. */
function isWhole(tokens: Token[], first: number): boolean {
  const count = (signs: string): number => tokens.filter(({ text }) => signs.includes(text)).length;
  const hasAnother = tokens.some(({ text }, at) => at > first && (text === 'fn' || text === 'struct'));
  return first < tokens.length && ';}'.includes(tokens.at(-1)!.text) && count('([{') === count(')]}') && !hasAnother;
}

export function declarationsOf(all: Token[], path: string): Declaration[] {
  const declarations: Declaration[] = [];
  for (let start = 0; start < all.length;) {
    const { line } = all[start];
    const tokens = all.slice(start, (start = elementEnd(all, start)));
    const first = pastAttributes(tokens, 0);
    if (!isWhole(tokens, first)) throw new Error(`${path}:${line}: what begins here lacks a bracket or a semicolon.`);
    const keyword = tokens[first].text;
    const own = NAMED.includes(keyword) ? namePlace(tokens, first) : -1;
    const declaration = { keyword, name: tokens[own]?.text, tokens };
    if (own >= 0 || keyword === 'const_assert') markNames(declaration, own);
    declarations.push(declaration);
  }
  return declarations;
}

/** Each name that an `import` brings in, with its path. */
export function importsOf({ tokens }: Declaration): [name: string, path: string][] {
  const imports: [string, string][] = [];
  const prefixes = [''];
  for (let at = pastAttributes(tokens, 0) + 1; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (text === '}') prefixes.pop();
    if (!NAME.test(text)) continue;
    const path = prefixes.at(-1) + text;
    const next = tokens[at + 1].text;
    if (next === ':') prefixes.push(`${path}::`);
    else imports.push([next === 'as' ? tokens[(at += 2)].text : text.split('::').pop()!, path]);
  }
  return imports;
}
