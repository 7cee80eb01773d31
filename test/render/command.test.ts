import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { filesIn, silt, useScratchFolder } from '../cli/harness.ts';
import { change, isBlue, patchOf } from './pixels.ts';

useScratchFolder();

test('silt run draws the same view on the GPU as on the CPU', async () => {
  const pictures = [];
  for (const backend of ['gpu', 'cpu']) {
    const { code } = await silt(`run puddle.json --backend ${backend} --out ${backend} --size 96 --format png,gif,csv`);
    expect(code).toBe(0);
    pictures.push([0, 3].map((frame) => decode(readFileSync(`${backend}/frame_0000${frame}.png`))));
  }
  const [gpu, cpu] = pictures;
  expect(filesIn('gpu')).toEqual(filesIn('cpu'));
  expect(gpu[0]).toMatchObject({ width: cpu[0].width, height: cpu[0].height });
  expect(change(gpu[0], cpu[0])).toBeGreaterThan(0.05);
  for (const frame of [0, 1]) {
    const [ours, theirs] = [gpu, cpu].map((frames) => patchOf(frames[frame], isBlue));
    expect(Math.hypot(ours.x - theirs.x, ours.y - theirs.y)).toBeLessThan(2);
  }
  expect(patchOf(gpu[1], isBlue).x).toBeGreaterThan(patchOf(gpu[0], isBlue).x + 2);
});
