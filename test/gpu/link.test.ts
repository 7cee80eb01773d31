import { afterEach, expect, test, vi } from 'vitest';
import { link as reference } from 'wesl';
import { compileKernels } from '../../src/backends/gpu/kernels.ts';
import { shardsFor } from '../../src/backends/gpu/shards.ts';
import { Kernel } from '../../src/gpu/kernel.ts';
import { link, type ShaderSource } from '../../src/gpu/wesl/link.ts';
import { RadixSort } from '../../src/primitives/index.ts';
import { resolveScene } from '../../src/scene/resolve.ts';
import { mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

afterEach(() => vi.restoreAllMocks());

/** The declarations in any order and spacing, less the number that either linker puts after a name that clashes. */
const outline = (code: string) =>
  code
    // The package also brings in the constants of attributes that a condition has left out.
    .replace(/const (\w+) = \w+;/g, (all, name) => (code.split(new RegExp(`\\b${name}\\b`)).length > 2 ? all : ''))
    .replace(/(?<=[a-z])[_\d]+\b/gi, '')
    .replace(/\s+|,(?=\s*[)}])/g, '')
    .split(/(?<=[;}])/)
    .sort();

test('kernels come out as the wesl package links them', async () => {
  const spies = [vi.spyOn(Kernel, 'create'), vi.spyOn(Kernel, 'later')];
  for (const spy of spies) spy.mockResolvedValue(undefined as never);
  const scene = resolveScene(mixedScene(3));
  await Promise.all([compileKernels(device, scene, shardsFor(device, scene, 1000), 1000), RadixSort.create(device)]);
  const kernels: ShaderSource[] = spies.flatMap((spy) => spy.mock.calls.map(([, options]) => options));
  expect(kernels.length).toBeGreaterThan(25);
  for (const { sources, root, conditions, constants } of kernels) {
    const { dest } = await reference({ weslSrc: sources, rootModuleName: root, conditions, constants });
    expect(outline(link({ sources, root, conditions, constants }).code), root).toEqual(outline(dest));
  }
});

const linked = (main: string, other = '', conditions = {}) =>
  link({ sources: { 'main.wgsl': main, 'a/b.wgsl': other }, root: 'main.wgsl', conditions, constants: { N: '3u' } })
    .code.replace(/\s+/g, ' ')
    .trim();

test.each([
  ['', 'c'],
  ['A', 'a'],
  ['A B', 'b'],
  ['B', 'c'],
  ['C', 'b'],
  ['A C', 'a'],
])('with the conditions "%s", branch %s is kept', (given, kept) => {
  const conditions = Object.fromEntries(given.split(' ').map((name) => [name, true]));
  const choice = (write: (name: string) => string) =>
    `@if(A && !B) ${write('a')} @elif((A && B) || !(!C)) ${write('b')} @else ${write('c')}`;
  const source = (choose: typeof choice) =>
    `struct S { ${choose((name) => `@size(16) ${name}: array<u32, 2>,`)} z: u32 } ` +
    `fn f( ${choose((name) => `${name}: u32,`)}) { ${choose((name) => `if x < 1 { ${name}(); } else {}`)} }`;
  const expected = source((write) => write(kept));
  expect(linked(source(choice), '', conditions)).toBe(expected);
});

test('a member, a local and a comment bring in nothing, and a name means the global again after its scope', () => {
  const other = 'const x = 1; const y = 2; const z = 3; const position = 4;';
  const imports = 'import package::a::b::{x, y, z, position};';
  const body = 'struct S { @builtin(position) x: u32 } fn f(x: S) { let y = y + x.z; for (var z = 0; z < y; z++) {} }';
  expect(linked(`${imports} /* x /* x */ x */ // x\n${body}`, other)).toBe(`${body} const y = 2;`);
  const later = 'fn f() { for (var z = 0;;) { {} } { var<function> x: u32; _ = x; } return z; }';
  expect(linked(imports + later, other)).toBe(`${later} const z = 3;`);
});

test("names that clash with each other, with WGSL's own or with a local are kept apart", () => {
  const other = 'enable f16; fn g() { min(g_0()); } fn g_0() {} fn é() {}';
  expect(
    linked('import package::a::{b, b::é as e}; fn g() { b::g(constants::N); } fn min(é: u32) { e(é); }', other),
  ).toBe(
    'enable f16; fn g() { g_1(N); } fn min_0(é: u32) { é_0(é); } fn g_1() { min(g_0()); } const N = 3u; fn é_0() {} fn g_0() {}',
  );
});

test.each([
  ['const a = package::c::d;', /main\.wgsl needs c\.wgsl/],
  ['import constants::M; const a = M;', /main\.wgsl needs M, which constants lacks/],
  ['fn f() {}\nfn g() {\nfn h() {} }', /main\.wgsl:2: .*lacks a bracket/],
  ['/*\n*/ const a = 1 // one\nfn f() {}', /main\.wgsl:2: .*or a semicolon/],
  ['fn f( {', /main\.wgsl:1: .*lacks a bracket/],
  ['fn f() {}\n}', /main\.wgsl:2: .*lacks a bracket/],
  ['fn f() {} @', /main\.wgsl:1: .*lacks a bracket/],
  ['fn f() {}\nfn f() {}', /main\.wgsl:2: f is declared twice/],
  ['@if(A + B) const a = 1;', /\(A \+ B\) is not a condition/],
])('%s is refused', (main, message) => expect(() => linked(main)).toThrow(message));

test("the compiler's complaint names the module and line, also for a name that only another module has", async () => {
  const sources = {
    'main.wgsl': 'const hidden = 1;\n@compute @workgroup_size(1) fn main() { package::user::visit(); }',
    'user.wgsl': '// One.\nfn unused() {}\nfn visit() { /* Three.\n*/\n  _ = hidden;\n}',
  };
  await expect(Kernel.create(device, { sources, root: 'main.wgsl' })).rejects.toThrow(/user\.wgsl:5: .*'hidden'/);
});
