import { readFileSync, writeFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { rampColor } from '../../src/appearance/colors.ts';
import { grownRange, legendOf } from '../../src/appearance/fields.ts';
import { contentsOf, PUDDLE, silt, useScratchFolder } from '../cli/harness.ts';

useScratchFolder();

test('a range has round ends, ignores a few wild values, and only grows', () => {
  const values = Float32Array.from({ length: 1000 }, (_, at) => (at === 7 ? 1e9 : 4.3 * at));
  expect(grownRange(values)).toEqual([0, 4500]);
  expect(grownRange(Float32Array.of(-900, NaN), [0, 4500])).toEqual([-1000, 5000]);
  expect(grownRange(new Float32Array(9))).toBeUndefined();
  expect(legendOf({ name: 'syy', unit: 'Pa' }, [-5000, 1000])).toEqual({
    title: 'syy (kPa)',
    ticks: [
      [1 / 6, '-4'],
      [1 / 2, '-2'],
      [5 / 6, '0'],
    ],
  });
});

test.each(['cpu', 'gpu'])('on the %s, each body has the colour of its value, over a colour bar', async (backend) => {
  const bodies = [10, 40].map((heat, at) => ({
    ...PUDDLE.bodies[0],
    name: `${at}`,
    attributes: { heat },
    shape: { type: 'box', min: [0.3 * at, 0], max: [0.3 * at + 0.3, 0.4] },
  }));
  writeFileSync('two.json', JSON.stringify({ ...PUDDLE, duration: 0, attributes: { heat: 0 }, bodies }));
  await silt(`run two.json --backend ${backend} --format png --size 240 --view 0,0,0.6,0.4 --color HEAT --range 0,100`);
  const { width, height, data } = decode(readFileSync('out/two/frame_00000.png'));
  const hue = ([red, green, blue]) => (green - red) / (blue - red);
  const pixel = (x, y) => data.subarray(3 * (y * width + x));
  expect([width, height]).toEqual([240, 210]);
  expect([hue(pixel(65, 85)), hue(pixel(185, 85))]).toEqual(
    [0.1, 0.4].map((share) => expect.closeTo(hue(rampColor(share)), 1)),
  );
  expect([...pixel(24, 184).subarray(0, 3)]).toEqual(rampColor(0).map(Math.floor));
});

test('a bar that grows goes on after a resume, and wrong options are named', async () => {
  const run = (more) => silt(`run puddle.json --backend cpu --format png --size 64 --color pressure ${more}`);
  await run('--out whole');
  await run('--out parts --duration 0.067');
  await run('--out parts --resume');
  expect({ ...contentsOf('parts'), 'checkpoint.silt': 0 }).toEqual({ ...contentsOf('whole'), 'checkpoint.silt': 0 });
  expect((await run('--color plastic_strain')).stderr).toContain('did you mean "plasticStrain"');
  expect((await run('--color stress')).stderr).toContain('take one part of it');
  expect((await run('--range 3,1')).stderr).toContain('--range is LOW,HIGH');
});
