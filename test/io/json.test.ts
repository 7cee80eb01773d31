import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INPUT_LIMITS } from '../../src/io/read/input.ts';
import { parseJson } from '../../src/io/read/json.ts';
import { file } from './files.ts';

const parse = (content: string | Uint8Array) => parseJson(file('tank.json', content));

test('plain JSON reads as JSON.parse reads it', () => {
  const sameAsBuiltIn = fc.property(fc.json({ maxDepth: 5 }), (text) => {
    expect(JSON.stringify(parse(text))).toBe(JSON.stringify(JSON.parse(text)));
  });
  fc.assert(sameAsBuiltIn, { seed: 1, numRuns: 300 });
});

test('comments, trailing commas, a byte-order mark and Windows line ends change nothing', () => {
  const typed = '\ufeff// A tank\r\n{ "url": "a//b", /* in metres */ "size": [1, 2,],\r\n}\r\n';
  expect(parse(typed)).toEqual({ url: 'a//b', size: [1, 2] });
});

test('"__proto__" is only a key', () => {
  expect(Object.keys(parse('{ "__proto__": { "dim": 2 } }') as object)).toEqual(['__proto__']);
});

test.each([
  ['', /line 1, column 1: at the end: expected a value/],
  ['{\n "a": 1\n "b": 2 }', /line 3, column 2: .*expected a comma/],
  ['{ "a": 1,\n  "a": 2 }', /line 2, column 3: "a" is given twice/],
  ["{ 'a': 1 }", /straight double quotes/],
  ['{ "a": NaN }', /at "NaN"/],
  ['{ "a": [1, 2', /expected a closing \]/],
  ['{ "path": "C:\\meshes" }', /backslash/],
  [Buffer.from('\ufeff{}', 'utf16le'), /Save it as UTF-8/],
])('%j is refused with the place and the cause', (content, cause) => {
  expect(() => parse(content)).toThrow(cause);
  expect(() => parse(content)).toThrow(/^tank\.json: /);
});

test('nesting is limited', () => {
  const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
  expect(parse(nested(INPUT_LIMITS.sceneDepth))).toHaveLength(1);
  expect(() => parse(nested(1e6))).toThrow(/levels of nesting is over the limit of 64/);
});
