import { encode, type ImageData } from 'fast-png';
import { expect, test } from 'vitest';
import { parseHeightfield } from '../../src/io/read/terrain/png.ts';
import { file } from './files.ts';

const png = (image: Omit<ImageData, 'width' | 'height'>) => Buffer.from(encode({ width: 3, height: 2, ...image }));
const THIRDS = [0, 1, 2, 3, 1, 0];
const GREYS = THIRDS.map((third) => 85 * third);

test.each<[string, Parameters<typeof png>[0]]>([
  ['8-bit grey', { channels: 1, data: Uint8Array.from(GREYS) }],
  ['16-bit grey', { channels: 1, depth: 16, data: Uint16Array.from(GREYS, (grey) => 257 * grey) }],
  ['2-bit grey', { channels: 1, depth: 2, data: Uint8Array.of(0b00_01_10_00, 0b11_01_00_00) }],
  ['grey with alpha', { channels: 2, data: Uint8Array.from(GREYS.flatMap((grey) => [grey, 9])) }],
  ['RGBA', { channels: 4, data: Uint8Array.from(GREYS.flatMap((grey) => [grey, grey, grey, 255])) }],
  [
    'a palette',
    {
      channels: 1,
      data: Uint8Array.from(THIRDS, (third) => 3 - third),
      palette: [255, 170, 85, 0].map((grey) => [grey, grey, grey]),
    },
  ],
])('heights from %s', async (_, image) => {
  const { columns, rows, heights } = await parseHeightfield(file('hill.png', png(image)));
  expect([columns, rows]).toEqual([3, 2]);
  expect([...heights]).toEqual(THIRDS.map((third) => expect.closeTo(third / 3, 6)));
});

test('a damaged, mislabelled or vast picture is refused', async () => {
  const good = png({ channels: 1, data: Uint8Array.from(GREYS) });
  await expect(parseHeightfield(file('cut.png', good.subarray(0, -20)))).rejects.toThrow(
    /^cut\.png: cannot be read as PNG/,
  );
  await expect(parseHeightfield(file('photo.png', 'JFIF and so on'))).rejects.toThrow(/not a PNG/);
  good.writeUInt32BE(8000, 16);
  good.writeUInt32BE(8000, 20);
  await expect(parseHeightfield(file('hollow.png', good))).rejects.toThrow(/cannot hold 8000 by 8000 pixels/);
  good.writeUInt32BE(100_000, 16);
  await expect(parseHeightfield(file('vast.png', good))).rejects.toMatchObject({ code: 'limit-exceeded' });
});
