import { printParseErrorCode, visit } from 'jsonc-parser';
import { badFile, checkLimit, INPUT_LIMITS, type InputFile } from './input.ts';

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON; keys and text go in straight double quotes, and numbers look like 0.5 or -2e3',
  InvalidNumberFormat: 'a number should look like 0.5 or -2e3',
  UnexpectedEndOfNumber: 'a number should look like 0.5 or -2e3',
  PropertyNameExpected: 'expected a key in double quotes',
  ValueExpected: 'expected a value',
  ColonExpected: 'expected a colon',
  CommaExpected: 'expected a comma',
  CloseBraceExpected: 'expected a closing }',
  CloseBracketExpected: 'expected a closing ]',
  EndOfFileExpected: 'expected the end of the file',
  UnexpectedEndOfComment: 'this comment is never closed',
  UnexpectedEndOfString: 'this text has no closing quote',
  InvalidEscapeCharacter: 'a backslash in text must be doubled; in a path, write / instead',
};

function decode(file: InputFile): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(file.bytes);
  } catch (cause) {
    throw badFile(file, 'this is not UTF-8 text. Save it as UTF-8.', cause);
  }
}

/** JSON as people type it: with comments, trailing commas or a byte-order mark. A key given twice is an error. */
export function parseJson(file: InputFile, mostBytes = INPUT_LIMITS.sceneBytes): unknown {
  checkLimit(file, file.bytes.length, mostBytes, 'bytes');
  const text = decode(file);
  const fail = (line: number, column: number, problem: string): never => {
    throw badFile(file, `line ${line + 1}, column ${column + 1}: ${problem}.`);
  };

  // Built from the parser's events, because its own `parse` has no limit on depth and lets a later key win.
  const root: unknown[] = [];
  const open: object[] = [root];
  let key = '';
  const add = (value: unknown): void => {
    const parent = open.at(-1)!;
    if (Array.isArray(parent)) parent.push(value);
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (container: object): void => {
    checkLimit(file, open.length, INPUT_LIMITS.sceneDepth, 'levels of nesting');
    add(container);
    open.push(container);
  };
  visit(
    text,
    {
      onObjectBegin: () => begin({}),
      onArrayBegin: () => begin([]),
      onObjectEnd: () => open.pop(),
      onArrayEnd: () => open.pop(),
      onLiteralValue: add,
      onObjectProperty(name, _offset, _length, line, column) {
        if (Object.hasOwn(open.at(-1)!, name)) fail(line, column, `${JSON.stringify(name)} is given twice`);
        key = name;
      },
      onError(code, offset, length, line, column) {
        const problem = PROBLEMS[printParseErrorCode(code)] ?? 'this character is not allowed here';
        const found = length > 0 ? JSON.stringify(text.slice(offset, offset + Math.min(length, 30))) : 'the end';
        fail(line, column, `at ${found}: ${problem}`);
      },
    },
    { allowTrailingComma: true },
  );
  return root[0];
}
