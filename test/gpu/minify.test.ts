import { expect, test } from 'vitest';
import { minify } from '../../src/build/minify.ts';
import { sortShaders } from '../../src/generated/primitives.ts';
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
    'import constants::SIZE;@group(0)@binding(0)var<storage>the_words:array<u32,SIZE>;struct A{B:f32,x:f32}const a=.5;' +
      'fn used_outside(b:A)->f32{@if(IS_SET)let a=2.;let c:vec2<f32> =vec2(b.B- -b.x);return a*c.x;}',
  );
});

test('minified loops are still unrolled', () => {
  const path = 'primitives/sort_scatter.wgsl';
  const loops = (source: string) => unroll(source, { KEYS: 2 }).match(/\bfor\b/g)?.length;
  expect(loops(sortShaders[path])).not.toBe(sortShaders[path].match(/\bfor\b/g)!.length);
  expect(loops(minify(sortShaders, '')[path])).toBe(loops(sortShaders[path]));
});
