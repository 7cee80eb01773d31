import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { decode } from 'fast-png';
import { expect, test, vi } from 'vitest';
import { hasFfmpeg } from '../../src/node/output/mp4.ts';
import { filesIn, silt, useScratchFolder } from './harness.ts';

useScratchFolder();

const run = (options: string, ...more: string[]) => silt(`run puddle.json --backend cpu --size 64 ${options}`, ...more);

function fakeFfmpeg(script: string) {
  mkdirSync('bin');
  writeFileSync('bin/ffmpeg', `#!/bin/sh\n[ "$1" = -version ] && exit\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', resolve('bin') + delimiter + process.env.PATH);
}

test('ffmpeg gets every frame, and a path that it cannot misread', async () => {
  fakeFfmpeg('for last; do :; done; cat > "$last"');
  expect((await run('--format mp4 --view 0,0,1,1', '--out=-y $(odd): name')).code).toBe(0);
  expect(readFileSync('-y $(odd): name/animation.mp4')).toHaveLength(4 * 64 * 64 * 3);
});

test("ffmpeg's failure is reported and leaves no broken video", async () => {
  fakeFfmpeg('echo no encoder >&2; exit 1');
  expect(await run('--out a --format mp4')).toMatchObject({ code: 1, stderr: expect.stringContaining('no encoder') });
  expect(filesIn('a')).toEqual(['colliders.csv', 'run.json', 'stats.csv']);
});

test('without ffmpeg the run does not start', async () => {
  vi.stubEnv('PATH', '');
  expect(await run('--format mp4')).toMatchObject({ code: 2, stderr: expect.stringContaining('needs ffmpeg') });
  expect(filesIn('.')).toEqual(['puddle.json']);
});

test.runIf(hasFfmpeg())('a video has each frame once and on time, through checkpoints and a resume', async () => {
  await run('--out a --format mp4,png --duration 0.2');
  copyFileSync('a/checkpoint.silt', 'early');
  await run('--out a --resume --duration 0.26 --checkpoint-every 0');
  copyFileSync('early', 'a/checkpoint.silt');
  expect((await run('--out a --resume --duration 0.4')).code).toBe(0);

  const read = (tool: string, options: string) =>
    execFileSync(tool, `-v error -i a/animation.mp4 ${options}`.split(' '));
  const times = JSON.parse(`${read('ffprobe', '-show_entries frame=pts_time -of json')}`).frames;
  expect(
    `${read('ffprobe', '-show_entries stream=color_range,color_space,color_transfer,color_primaries -of csv=p=0')}`,
  ).toBe('tv,bt709,iec61966-2-1,bt709\n');
  const pictures = filesIn('a').flatMap((name) =>
    name.endsWith('.png') ? [decode(readFileSync(`a/${name}`)).data] : [],
  );
  expect(times.map(({ pts_time }) => +pts_time)).toEqual(pictures.map((_, frame) => expect.closeTo(frame / 30, 4)));
  const video = read('ffmpeg', '-f rawvideo -pix_fmt rgb24 -');
  const likest = pictures.map(({ length }, frame) => {
    const shown = video.subarray(frame * length, (frame + 1) * length);
    const gaps = pictures.map((picture) => shown.reduce((sum, level, at) => sum + (level - picture[at]) ** 2, 0));
    return gaps.indexOf(Math.min(...gaps));
  });
  expect(likest).toEqual([...Array(13).keys()]);
});
