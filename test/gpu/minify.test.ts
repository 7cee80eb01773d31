import { expect, test } from 'vitest';
import { minify } from '../../src/build/minify.ts';
import { sortShaders } from '../../src/generated/sort.ts';
import { link } from '../../src/gpu/wesl/link.ts';
import { unroll } from '../../src/primitives/unroll.ts';

test('names get shorter, except those that the host uses or that a condition could confuse', () => {
  const source = `import constants::SIZE;
    @group(0) @binding(0) var<storage> the_words: array<u32, SIZE>;
    struct Pair { first_half: f32, x: f32, }
    const a = 0.5;
    fn used_outside(pair: Pair) -> f32 {
      @if(IS_SET) let a = 2.0;
      let long_name: vec2<f32> = vec2(pair.first_half - -pair.x);
      return a * long_name.x;
    }`;
  expect(minify({ 'm.wgsl': source }, 'call used_outside')['m.wgsl']).toBe(
    '/*Aa*/@group(0)@binding(0)var<storage>the_words:array<u32,SIZE>;struct A{A:f32,x:f32}const a=.5;' +
      'fn used_outside(b:A)->f32{@if(IS_SET)let a=2.;let c:vec2<f32> =vec2(b.A- -b.x);return a*c.x;}',
  );
});

test('an import is left out where the name tells its module, but not in a module that users add to', () => {
  const sources = {
    'a.wgsl': `import constants::N; import package::b::{one, two}; import package::b::three as other;
      const x = one + two + other + N;`,
    'b.wgsl': 'const one = 1; const two = 2; const three = 3; const four = 4;',
    'open.wgsl': 'import package::b::four;',
  };
  const minified = minify(sources, 'two', (path) => path === 'open.wgsl');
  expect(minified['a.wgsl']).not.toMatch(/constants|one/);
  expect(minified['b.wgsl']).toContain('const Bab__two=2');
  expect(minified['open.wgsl']).toBe(sources['open.wgsl']);
  const linked = (root: string, more = {}) =>
    link({ sources: { ...minified, ...more }, root, constants: { N: 5 } }).code;
  expect(linked('a.wgsl')).toBe('const A=Baa+two+three+N;\nconst Baa=1;\nconst two=2;\nconst three=3;\nconst N = 5;\n');
  expect(linked('user.wgsl', { 'user.wgsl': 'const y = Baa + N;' })).toBe('const y = Baa + N;\n');
});

test("a condition and an attribute's own words stay, whatever is declared under the same name", () => {
  const source = `const NEAR = 1; const either = 2;
    @if(!(FAR || NEAR)) fn f(@interpolate(flat, either) x: u32) { @if(FAR) _ = NEAR; @elif(NEAR) _ = either; }`;
  expect(minify({ 'm.wgsl': source }, '')['m.wgsl']).toMatch(
    /@if\(!\(FAR\|\|NEAR\)\)fn \w+\(@interpolate\(flat,either\).*@elif\(NEAR\)/,
  );
  const sources = { 'a.wgsl': 'import package::b::NEAR; @if(NEAR) const x = NEAR;', 'b.wgsl': 'const NEAR = 1;' };
  expect(minify(sources, 'x')['a.wgsl']).toBe('/*Aa*/@if(NEAR)const x=Baa;');
});

test('minified loops are still unrolled', () => {
  const path = 'primitives/sort_scatter.wgsl';
  const loops = (source: string) => unroll(source, { KEYS: 2 }).match(/\bfor\b/g)?.length;
  expect(loops(sortShaders[path])).not.toBe(sortShaders[path].match(/\bfor\b/g)!.length);
  expect(loops(minify(sortShaders, '')[path])).toBe(loops(sortShaders[path]));
});
