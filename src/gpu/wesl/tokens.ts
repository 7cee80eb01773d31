// Cuts WESL into tokens, and drops what its `@if`, `@elif` and `@else` leave out.

export interface Token {
  /** What comes before it, with a space for each line of a comment. */
  space: string;
  line: number;
  /** A whole path is one token, and each sign is one. */
  text: string;
  /** For a name that is no member or attribute: whether its function declares it. */
  local?: boolean;
}

export const NAME = /^[\p{XID_Start}_]/u;
/** A line comment, the start of a block comment, a number, a name or a sign. */
const TOKEN =
  /(\p{Pat_WS}*)(\/\/[^\n-\r\x85\u2028\u2029]*|\/\*|\d[\w.]*|\p{XID_Continue}+(?:::\p{XID_Continue}+)*|\P{Pat_WS})/gu;

/** Block comments nest. */
function pastComment(source: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(source);
    if (!mark) return source.length;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let match, space = '', line = 1; (match = TOKEN.exec(source));) {
    const [, blank, text] = match;
    if (text === '/*') TOKEN.lastIndex = pastComment(source, TOKEN.lastIndex);
    if (text === '/*' || text.startsWith('//')) {
      space += source.slice(match.index, TOKEN.lastIndex).replace(/[^\n]+/g, ' ');
      continue;
    }
    space += blank;
    if (space.includes('\n')) line += space.split('\n').length - 1;
    tokens.push({ space, line, text });
    space = '';
  }
  return tokens;
}

/** Past the parenthesis that closes the one at `at`, if there is one. */
export function pastParentheses(tokens: Token[], at: number): number {
  return tokens[at]?.text === '(' ? endOf(tokens, at + 1, []) + 1 : at;
}

export function pastAttributes(tokens: Token[], at: number): number {
  return tokens[at]?.text === '@' ? pastAttributes(tokens, pastParentheses(tokens, at + 2)) : at;
}

/** Past the first of `ends` that is outside all brackets, or else at the bracket that closes around `start`. */
function endOf(tokens: Token[], start: number, ends: string[], [opening, closing] = ['([{', ')]}']): number {
  let at = start;
  let depth = 0;
  for (; at < tokens.length; at++) {
    const { text } = tokens[at];
    if (opening.includes(text)) depth++;
    if (closing.includes(text) && --depth < 0) break;
    const goesOn = text === '}' && ['else', ';'].includes(tokens[at + 1]?.text);
    if (depth === 0 && ends.includes(text) && !goesOn) return at + 1;
  }
  return at;
}

/** Past the declaration, statement, member or parameter that begins at `start`. */
export function elementEnd(tokens: Token[], start: number): number {
  const first = pastAttributes(tokens, start);
  const isMember = tokens[first + 1]?.text === ':' && tokens[first].text !== 'default';
  return isMember ? endOf(tokens, start, [','], ['([<', ')]>}']) : endOf(tokens, start, [';', '}']);
}

function holds(condition: Token[], conditions: Record<string, boolean>): boolean {
  let rest = condition.map(({ text }) => (NAME.test(text) ? +(text === 'true' || !!conditions[text]) : text)).join('');
  // WGSL does not mix `&&` and `||` without parentheses, so it is worked out from the left.
  while (rest.length > 1) {
    const simpler = rest.replace(/(!0|\(1\)|1&&1|1\|\|\d|0\|\|1)|!1|\(0\)|\d&&\d|0\|\|0/, (_, yes) =>
      yes ? '1' : '0',
    );
    if (simpler === rest) throw new Error(`${textOf(condition)} is not a condition.`);
    rest = simpler;
  }
  return rest === '1';
}

/** A condition that is not given is false. */
export function chosen(tokens: Token[], conditions: Record<string, boolean>): Token[] {
  const kept: Token[] = [];
  // Where an `@elif` or `@else` would follow a branch that was taken.
  const settled = new Set<number>();
  for (let at = 0; at < tokens.length;) {
    const word = tokens[at].text === '@' ? tokens[at + 1]?.text : '';
    if (!['if', 'elif', 'else'].includes(word)) {
      kept.push(tokens[at++]);
      continue;
    }
    const start = word === 'else' ? at + 2 : pastParentheses(tokens, at + 2);
    const end = elementEnd(tokens, start);
    const isLate = word !== 'if' && settled.has(at);
    const isTaken = !isLate && (word === 'else' || holds(tokens.slice(at + 2, start), conditions));
    if (isLate || isTaken) settled.add(end);
    tokens[start].space = tokens[at].space;
    at = isTaken ? start : end;
  }
  return kept;
}

export function textOf(tokens: Token[]): string {
  return tokens.map(({ space, text }) => space + text).join('');
}
