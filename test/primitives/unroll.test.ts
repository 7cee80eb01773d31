import { expect, test } from 'vitest';
import { unroll } from '../../src/primitives/unroll.ts';

test('unroll writes out nested loops with known bounds, and leaves other loops', () => {
  const open = 'for (var i = 0u; i < length; i++) { a(); }';
  const source = `${open} for (var k = 0u; k < A; k++) { for (var j = 0u; j < B; j++) { if (j < k) { b(); } } } c();`;
  const inner = '{ const j = 0u; if (j < k) { b(); } }';
  expect(unroll(source, { A: 2, B: 1 }).replace(/\s+/g, ' ')).toBe(
    `${open} { const k = 0u; ${inner} } { const k = 1u; ${inner} } c();`,
  );
});
