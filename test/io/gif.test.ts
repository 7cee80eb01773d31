import { GifReader } from 'omggif';
import { expect, test } from 'vitest';
import { compressFrame, GIF_TRAILER, GifSequence, indexPicture, lastingColors } from '../../src/io/write/gif.ts';
import { joined } from './files.ts';

const [WIDTH, HEIGHT] = [64, 16];

/** A bar that moves over a gradient, in a colour that no earlier frame had. */
function picture(frame: number) {
  const pixels = Array.from({ length: WIDTH * HEIGHT }, (_, pixel) => {
    const x = pixel % WIDTH;
    return x >> 3 === frame ? [250, 40 * frame, 0] : [20, 30, 40 + 2 * x];
  });
  return { width: WIDTH, height: HEIGHT, data: Uint8Array.from(pixels.flat()) };
}

function animate(frames: number, fps: number) {
  const [sequence, lasting] = [new GifSequence(1 / fps), lastingColors(picture(0))];
  const encode = (frame: number) => compressFrame(sequence.next(indexPicture(picture(frame), lasting)));
  return new GifReader(joined([...Array.from({ length: frames }, (_, frame) => encode(frame)), GIF_TRAILER]));
}

test('another decoder shows every frame, with no trails', () => {
  const gif = animate(6, 30);
  expect([gif.numFrames(), gif.loopCount()]).toEqual([6, 0]);
  const screen = new Uint8Array(4 * WIDTH * HEIGHT);
  for (let frame = 0; frame < 6; frame++) {
    gif.decodeAndBlitFrameRGBA(frame, screen);
    const errors = picture(frame).data.map((level, at) => Math.abs(level - screen[at + Math.floor(at / 3)]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(8);
  }
});

test('delays add up to real time, but are never so short that browsers ignore them', () => {
  const delays = (fps: number) => [0, 1, 2].map((frame) => animate(3, fps).frameInfo(frame).delay);
  expect(delays(30)).toEqual([3, 4, 3]);
  expect(delays(240)).toEqual([2, 2, 2]);
});
