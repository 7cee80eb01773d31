import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { ball, bothBackends, expectParity, mixedScene } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice('shared');

const HEAD = 'fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {';

function sceneWith(fields) {
  const materials = { goo: { type: 'custom', waveSpeed: 10, ...fields } };
  return mixedScene(2, { materials, bodies: [{ material: 'goo', shape: ball(2, [0, 0], 0.03) }] });
}

test('materials of the user, with parameters and history, match their twins beside a built-in one', async () => {
  const gas = {
    type: 'custom',
    phase: 'fluid',
    waveSpeed: 10,
    parameters: { stiffness: 5e4, ageing: 20 },
    // `outer` and `Material` are also names inside Silt.
    wgsl: `struct Material { age: f32 }
      fn outer(material: Material) -> f32 { return 1 + material.age; }
      ${HEAD}
        (*state).history += dt * vec4f(trace(gradient), 0, 0, parameters.ageing);
        return diagonal(parameters.stiffness * outer(Material((*state).history.w)) * min((*state).history.x, 0));
      }`,
    twin({ stiffness, ageing }, { history }, gradient, dt, stress) {
      history[0] += dt * (gradient[0] + gradient[4] + gradient[8]);
      history[3] += dt * ageing;
      stress.fill(0);
      stress[0] = stress[4] = stress[8] = stiffness * (1 + history[3]) * Math.min(history[0], 0);
    },
  };
  const dust = {
    type: 'custom',
    waveSpeed: 1,
    wgsl: `${HEAD} return diagonal(0); }`,
    twin: (...all) => all[4].fill(0),
  };
  const scene = mixedScene(2);
  const [gpu, twin] = await bothBackends(device, {
    ...scene,
    materials: { ...scene.materials, water: gas, dust },
    bodies: [...scene.bodies, { material: 'dust', shape: ball(2, [0.1, 0.1], 0.02) }],
  });
  await Promise.all([gpu.step(0.04), twin.step(0.04)]);
  await expectParity(gpu, twin);
  expect(Math.max(...(await gpu.read({ fields: ['pressures'] })).pressures)).toBeGreaterThan(500);
});

test.each([
  [
    'an unknown name',
    { wgsl: `// Goo.\n\n${HEAD}\n  return diagonal(oops);\n}` },
    /goo: wgsl:4:19: .*oops[^]*\n {2}return diag/,
  ],
  ['bad syntax', { wgsl: `${HEAD}\r\n  let a = ;\r\n}`, file: 'goo.wgsl' }, /goo: goo\.wgsl:2:11: /],
  ['a wrong type', { wgsl: `${HEAD}\n\n  return 1.0;\n}` }, /goo: wgsl:3:10: /],
  ['a missing parameter', { wgsl: `${HEAD}\n  return diagonal(parameters.k);\n}` }, /goo: wgsl:2:\d+: .*\bk\b/],
  ['a missing brace', { wgsl: `${HEAD}\n  return diagonal(0);` }, /goo: wgsl:2:\d+: .*}/],
  ['no update', { wgsl: 'fn stress() {}' }, /goo: wgsl: must define fn update\(/],
  ['a reserved word', { wgsl: '', parameters: { a: 1, yield: 2 } }, /goo: parameters\.yield: .*reserved/],
  [
    'a binding',
    { wgsl: `${HEAD} return m; }\n@group(0) @binding(0) var<uniform> m: mat3x3f;` },
    /wgsl:2: .*no bindings/,
  ],
])('WGSL with %s is reported at its place', async (_, fields, message) => {
  const error = await Simulation.create(device, sceneWith(fields)).catch((thrown) => thrown);
  expect(error.code).toBe('invalid-shader');
  expect(error.message).toMatch(message);
});

test.each([
  [{}, /materials\.goo\.wgsl: is missing/],
  [{ wgsl: '', waveSpeed: undefined }, /materials\.goo\.waveSpeed: is missing/],
  [{ wgsl: '', twin: 'update' }, /materials\.goo\.twin: must be a function/],
  [{ wgsl: '', parameters: { 'a: f32, b': 1 } }, /materials\.goo\.parameters: must have names/],
  [{ wgsl: '', parameters: Object.fromEntries([...'abcdefghijklmnopq'].map((key) => [key, 1])) }, /up to 16/],
  [{ wgsl: ' '.repeat(100_001) }, /materials\.goo\.wgsl: is over 100000 characters/],
])('bad fields are refused: %#', async (fields, message) => {
  await expect(CpuSimulation.create(sceneWith(fields))).rejects.toThrow(message);
});

test('without a twin, the CPU backend says so', async () => {
  const stepped = CpuSimulation.create(sceneWith({ wgsl: '' })).then((twin) => twin.step(0.01));
  await expect(stepped).rejects.toThrow(/materials\.goo: has no "twin"/);
});

test('sims/custom-material.ts bounces its putty, which then spreads', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', 'sims/custom-material.ts']);
  const rows = Array.from(stdout.matchAll(/([\d.]+) m off the floor, ([\d.]+) m tall/g), (row) =>
    row.slice(1).map(Number),
  );
  expect(rows).toHaveLength(20);
  // It lands at 0.23 s.
  expect(rows[3][0]).toBeGreaterThan(0.05);
  expect(rows.at(-1)[0]).toBeLessThan(0.005);
  expect(rows.at(-1)[1]).toBeLessThan(0.085);
});
