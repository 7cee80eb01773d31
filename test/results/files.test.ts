import { readFileSync, writeFileSync } from 'node:fs';
import { CpuSimulation } from 'silt-mpm';
import { expect, test } from 'vitest';
import { PUDDLE, silt, useScratchFolder } from '../cli/harness.ts';
import { largestGap } from '../solver/scenes.ts';
import { readBack } from '../support/python.ts';

useScratchFolder();

const HEAP = { ...PUDDLE, duration: 1 / 30, materials: { water: { type: 'sand' } } };

test('every format has the stress, the plastic strain and the displacement that read gives', async () => {
  writeFileSync('heap.json', JSON.stringify(HEAP));
  await silt('run heap.json --backend cpu --format csv,ply,vtk,usd --fields stresses,plasticStrain,displacement');
  const sim = await CpuSimulation.create(HEAP);
  await sim.step(1 / 30);
  const read = await sim.read({ fields: ['stresses', 'plasticStrains', 'displacements'] });
  const [stress, plasticStrain] = [[...read.stresses], [...read.plasticStrains]];
  const displacement = [...read.displacements].flatMap((value, at) => (at % 2 ? [value, 0] : [value]));
  expect(Math.max(...plasticStrain)).toBeGreaterThan(0.001);

  const [vtu, ply, stage] = readBack(
    ...['frame_00001.vtu', 'frame_00001.ply', 'stage.usda'].map((name) => `out/heap/${name}`),
  );
  expect(vtu).toMatchObject({ stress, plasticStrain, displacement });
  expect(readFileSync('out/heap/frame_00001.vtu', 'utf8')).toMatch(
    /Tensors="stress"[^]*"stress" NumberOfComponents="6"/,
  );
  expect(ply).toMatchObject({ plasticStrain, sxy: stress.filter((_, at) => at % 6 === 3) });
  const points = stage.frames[1]['/Silt/Particles/water'];
  expect(largestGap(points['primvars:stress'], stress)).toBeLessThan(1e-3);
  expect(largestGap(points['primvars:displacement'], displacement)).toBeLessThan(1e-8);
  const [header] = readFileSync('out/heap/frame_00001.csv', 'utf8').split('\n');
  expect(header).toBe('id,x,y,ux,uy,plasticStrain,sxx,syy,szz,sxy,syz,sxz');
});
