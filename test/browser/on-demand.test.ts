// In Node all code is loaded at once. Here each scene has only the parts that a page would have fetched for it.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { cube, mesh } from '../shapes/meshes.ts';
import { libraryByEsbuild } from './bundle.ts';

const library = pathToFileURL(await libraryByEsbuild());

const ball = { type: 'sphere', center: [0, 0.3], radius: 0.05 };
const ground = { type: 'heightfield', min: [0, 0], max: [0.2, 0.1], heights: [0, 1, 0] };
const layer = { type: 'layer', bottom: ground, depth: 0.05 };
const circle = Array.from({ length: 60 }, (_, at) => [Math.cos, Math.sin].map((of) => 0.1 * of((at * Math.PI) / 30)));
const { vertices, indices } = mesh(cube(0.08));
const dyed = {
  type: 'mesh',
  vertices: [...vertices],
  indices: [...indices],
  attributes: { dye: [...vertices].filter((_, at) => at % 3 === 0) },
};
const water = (shape, more = {}) => ({ material: 'water', shape, ...more });
const jet = water(ball, { velocity: [0, -1] });
const sceneOf = (fields) => ({
  dim: 2,
  cellSize: 0.02,
  materials: { water: { type: 'fluid' } },
  bodies: [water(ball)],
  ...fields,
});

async function play(Simulation, scene, calls) {
  const sim = await Simulation.create(scene);
  await Promise.all([...calls.map(([name, given]) => sim[name](given)), sim.step(0.01)]);
  const { positions, attributes } = await sim.read({ fields: ['positions', 'attributes'] });
  return [[...positions], [...(attributes.dye ?? [])]];
}

function playInPage(scene, calls) {
  const script = `const { CpuSimulation } = await import('${library}');
    const played = (${play})(CpuSimulation, ...${JSON.stringify([scene, calls])});
    console.log(JSON.stringify(await played.catch(({ message }) => message)));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module'], { input: script, encoding: 'utf8' }));
}

test.each([
  ['a layer', { bodies: [water(layer)] }, []],
  ['a filled cloud', { bodies: [water({ type: 'points', positions: circle, fill: true })] }, []],
  ['a mesh with attributes', { dim: 3, attributes: { dye: 0 }, bodies: [water(dyed)] }, []],
  ['an emitter', { emitters: [jet] }, []],
  ['an inlet', { inlets: [water({ type: 'box', min: [0, 0], max: [0.06, 0.06] }, { velocity: [1, 0] })] }, []],
  [
    'room for more',
    { maxParticles: 999 },
    [
      ['addParticles', water(layer)],
      ['setEmitters', [jet]],
    ],
  ],
  ['no emitter', {}, [['setEmitters', []]]],
])('a page runs a scene with %s as Node does', async (_, fields, calls) => {
  const expected = await play(CpuSimulation, sceneOf(fields), calls);
  expect(expected[0].length).toBeGreaterThan(0);
  expect(playInPage(sceneOf(fields), calls)).toEqual(JSON.parse(JSON.stringify(expected)));
});

test('a page says what to set, if a layer is added to a scene that has no room for more', () => {
  expect(playInPage(sceneOf({}), [['addParticles', water(layer)]])).toMatch(/^body\.shape: .*set "maxParticles"/);
});
