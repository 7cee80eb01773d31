// Adds a labelled colour bar under a picture. Letters are strokes, so they need no font and are sharp at any size.
import { mix, saturate } from '../math/scalars.ts';
import { BACKGROUND, rampColor } from './colors.ts';
import type { Legend } from './fields.ts';
import type { Picture } from './picture.ts';

/** Lines through points of two digits, x and y. Letters are 4 wide, and stand on y = 6. Most capitals are drawn small. */
const STROKES: Record<string, string> = {
  '0': '103041453616050110',
  '1': '112026',
  '2': '01103041420646',
  '3': '01103041423323 334445361605',
  '4': '363004 0444',
  '5': '4000033243453616 1605',
  '6': '30200205163645443303',
  '7': '004016',
  '8': '130201103041423313040516364544 4433',
  '9': '43130201103041442616',
  '.': '2626',
  '-': '1333',
  '+': '0343 2125',
  _: '0747',
  '(': '3012 121537',
  ')': '1032 323517',
  '/': '4007',
  a: '12324346 441405163645',
  b: '0006 0312324345361605',
  c: '4332120305163645',
  d: '4046 4332120305163645',
  e: '044443321203051636',
  f: '40302126 1242',
  g: '42473818 4332120305163645',
  h: '0006 0312324346',
  i: '2226 2020',
  j: '32372818 3030',
  k: '0006 320436',
  l: '202536',
  m: '0206 03122326 23324346',
  n: '0206 0312324346',
  o: '123243453616050312',
  p: '0208 0312324345361605',
  q: '4248 4332120305163645',
  r: '1216 143242',
  s: '42120314344536 3606',
  t: '20253646 1242',
  u: '0205163645 4246',
  v: '022642',
  w: '0216233642',
  x: '0246 0642',
  y: '0226 422718',
  z: '02420646',
  µ: '0208 05163645 4246',
  G: '4130100105163645 454323',
  M: '0600234046',
  P: '06003041423303',
  R: '06003041423303 2346',
  S: '413010010213334445361605',
};
const [ADVANCE, INK] = [5.8, 235];

function drawLine({ width, height, data }: Picture, [x0, y0, x1, y1]: number[], radius: number): void {
  const dx = x1 - x0;
  const dy = y1 - y0;
  const left = Math.max(Math.floor(Math.min(x0, x1) - radius), 0);
  const right = Math.min(Math.max(x0, x1) + radius + 1, width);
  const top = Math.max(Math.floor(Math.min(y0, y1) - radius), 0);
  const bottom = Math.min(Math.max(y0, y1) + radius + 1, height);
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const along = saturate(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1));
      const cover = saturate(radius + 0.5 - Math.hypot(x - x0 - along * dx, y - y0 - along * dy));
      for (let channel = 0, at = 3 * (y * width + x); channel < 3; channel++) {
        data[at + channel] = Math.max(data[at + channel], mix(BACKGROUND[channel], INK, cover));
      }
    }
  }
}

/** `middle` and `top` are in pixels, and a letter is 4 `unit`s wide. */
function drawText(picture: Picture, text: string, middle: number, top: number, unit: number): void {
  [...text].forEach((letter, at) => {
    const left = middle + unit * (ADVANCE * (at - (text.length - 1) / 2) - 2);
    for (const stroke of (STROKES[letter] ?? STROKES[letter.toLowerCase()] ?? '').split(' ')) {
      const points = [...stroke].map((digit, place) =>
        place % 2 ? top + 1.25 * unit * Number(digit) : left + unit * Number(digit),
      );
      for (let from = 0; from + 4 <= points.length; from += 2)
        drawLine(picture, points.slice(from, from + 4), 0.42 * unit);
    }
  });
}

export function withColorBar({ width, height, data }: Picture, { title, ticks }: Legend): Picture {
  const unit = Math.min(Math.max(Math.max(width, height) / 450, 1.2), width / 170);
  const strip = 2 * Math.round(21 * unit);
  const picture = { width, height: height + strip, data: new Uint8Array(3 * width * (height + strip)) };
  picture.data.set(data);
  for (let at = data.length; at < picture.data.length; at++) picture.data[at] = BACKGROUND[at % 3];
  const length = Math.round(Math.min(0.8 * width, 260 * unit));
  const [left, top, bottom] = [(width - length) / 2, height + 17 * unit, height + 24 * unit].map(Math.round);
  for (let x = 0; x < length; x++) {
    const color = rampColor(x / (length - 1));
    for (let y = top; y < bottom; y++) picture.data.set(color, 3 * (y * width + left + x));
  }
  drawText(picture, title, width / 2, height + 4 * unit, unit);
  for (const [share, label] of ticks) {
    const x = Math.round(left + share * (length - 1));
    drawLine(picture, [x, bottom, x, bottom + 2 * unit], 0.3 * unit);
    drawText(picture, label, x, bottom + 5 * unit, unit);
  }
  return picture;
}
