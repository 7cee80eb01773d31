import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compareParticles } from '../../src/cli/compare.ts';
import { parseParticles } from '../../src/io/read/particles.ts';
import { PUDDLE, readTable, silt, useScratchFolder } from '../cli/harness.ts';
import { readBack } from '../support/python.ts';
import { file } from './files.ts';

useScratchFolder();

const COLOR = [1, 0.2, 0];
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 4));
const each = (count: number, values: number[]) => near(Array(count).fill(values).flat());

/** All 64 particles of water have turned to mud by the second frame. */
async function run(options: string) {
  const scene = {
    ...{ ...PUDDLE, duration: 1 / 30, attributes: { dye: 0, color: [1, 1, 1], q: [3, -4] } },
    materials: { ...PUDDLE.materials, mud: { type: 'fluid', density: 1500 } },
    bodies: [{ ...PUDDLE.bodies[0], attributes: { dye: 0.5, color: COLOR } }],
    reactions: [{ material: 'water', attribute: 'dye', above: 0.1, becomes: 'mud' }],
  };
  writeFileSync('dyed.json', JSON.stringify(scene));
  return silt(`run dyed.json --backend cpu --out a ${options}`);
}

test('every format has the attributes, of particles and of surfaces whose material comes and goes', async () => {
  expect((await run('--format csv,npy,ply,vtk,obj,usd --surface')).code).toBe(0);
  expect((await silt('run dyed.json --backend cpu --out b --format usd')).code).toBe(0);
  for (const name of ['a/frame_00001.csv', 'a/frame_00001.ply', 'a/surface_00001.ply']) {
    const { count, attributes } = await parseParticles(file(name, readFileSync(name)), 2, { dye: 1, color: 3, q: 2 });
    expect(Object.values(attributes!).map((values) => [...values])).toEqual(
      [[0.5], COLOR, [3, -4]].map((values) => each(count, values)),
    );
  }
  const npy = readFileSync('a/frame_00001.npy');
  expect(npy.toString('latin1')).toContain("('color_2', '<f8'), ('q_0', '<f8'), ('q_1', '<f8')]");
  expect(npy.readDoubleLE(npy.length - 8)).toBe(-4);
  for (const name of ['frame', 'surface'])
    expect(readFileSync(`a/${name}_00001.obj`, 'utf8')).toMatch(/^v \S+ \S+ 0 1 0.2 0$/m);

  const [ply, vtu, surface, ...stages] = readBack(
    'a/frame_00001.ply',
    'a/frame_00001.vtu',
    'a/surface_00001.vtu',
    'a/stage.usda',
    'b/stage.usda',
  );
  expect([ply.green, vtu.color, vtu.q]).toEqual([each(64, [51]), each(64, COLOR), each(64, [3, -4])]);
  expect(surface.q).toEqual(each(surface.points.length / 3, [3, -4]));
  for (const [at, group] of ['Surfaces', 'Particles'].entries()) {
    const [before, after] = stages[at].frames.map((frame) =>
      ['water', 'mud'].map((name) => frame[`/Silt/${group}/${name}`]),
    );
    expect([before[1].points, after[0].points, after[1].visibility]).toEqual([[], [], undefined]);
    const count = after[1].points.length / 3;
    expect(count).toBeGreaterThan(30);
    expect(after[1]['primvars:q']).toEqual(each(count, [3, -4]));
    expect(after[1]['primvars:displayColor']).toEqual(each(count, [1, 0.2 ** 2.2, 0]));
  }

  const [header, , last] = readTable('a/stats.csv');
  const stats = ['converted', 'massChange'].map((name) => Number(last[header.indexOf(name)]));
  expect(stats).toEqual(near([64, 500 * 0.2 * 0.2]));
});

test('--fields chooses among the attributes', async () => {
  await run('--format csv --fields Q,material --duration 0');
  expect(readTable('a/frame_00000.csv')[0].join()).toBe('id,x,y,material,q_0,q_1');
  await run('--format csv --fields attributes --duration 0 --overwrite');
  expect(readTable('a/frame_00000.csv')[0].join()).toBe('id,x,y,dye,color_0,color_1,color_2,q_0,q_1');
  expect((await run('--fields colour --overwrite')).stderr).toMatch(/did you mean "color"/);
});

test('attributes are compared by id, as a share of their range', () => {
  const side = (ids: number[], heat: number[]) => ({
    ...{ count: ids.length, ids: Uint32Array.from(ids), materials: new Uint32Array(3) },
    ...{
      positions: new Float64Array(6),
      velocities: new Float64Array(6),
      attributes: { heat: Float64Array.from(heat) },
    },
  });
  const found = compareParticles({ dim: 2, cellSize: 1 }, side([1, 2], [310, 400]), side([0, 1, 2], [300, 320, 390]));
  expect(found.rmsAttributes).toBeCloseTo(0.1, 9);
});
