import type { Plot, Point, Series } from './case.ts';

const [WIDTH, HEIGHT] = [520, 340];
const [LEFT, RIGHT, TOP, BOTTOM] = [64, 500, 48, 296];
const COLORS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7'];
const INK = '#222';

/** Round numbers that span `values`. */
function ticksFor(values: readonly number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least) / 7;
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough)!;
  const [first, last] = [Math.floor(least / step + 0.02), Math.ceil(most / step - 0.02)];
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

function scaleFor(ticks: readonly number[], from: number, to: number): (value: number) => number {
  return (value) => Number((from + ((value - ticks[0]) / (ticks.at(-1)! - ticks[0])) * (to - from)).toFixed(1));
}

function text(x: number, y: number, words: string | number, attributes = 'text-anchor="middle"'): string {
  return `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;
}

function line(points: readonly Point[], color: string, attributes = ''): string {
  return `<polyline points="${points.join(' ')}" fill="none" stroke="${color}" ${attributes}/>`;
}

function mark({ reference }: Series, points: readonly Point[], color: string): string {
  if (reference === 'experiment') return points.map(([x, y]) => `<circle cx="${x}" cy="${y}" r="4"/>`).join('');
  return reference ? line(points, INK, 'stroke-dasharray="5 4"') : line(points, color, 'stroke-width="1.8"');
}

export function drawPlot({ x, y, series }: Plot): string {
  const [across, up] = [0, 1].map((axis) =>
    ticksFor(series.flatMap(({ points }) => points.map((point) => point[axis]))),
  );
  const [toX, toY] = [scaleFor(across, LEFT, RIGHT), scaleFor(up, BOTTOM, TOP)];
  const results = series.filter(({ reference }) => !reference);
  const curves = series.map((one, index) => {
    const color = COLORS[results.indexOf(one)];
    const [keyX, keyY] = [LEFT + 218 * (index % 2), 14 + 17 * Math.floor(index / 2)];
    const key: Point[] = (one.reference === 'experiment' ? [10] : [0, 20]).map((offset) => [keyX + offset, keyY]);
    const points = one.points.map((point): Point => [toX(point[0]), toY(point[1])]);
    return mark(one, points, color) + mark(one, key, color) + text(keyX + 26, keyY + 4, one.label, '');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="12" fill="${INK}">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...across.map(
      (tick) =>
        line(
          [
            [toX(tick), TOP],
            [toX(tick), BOTTOM],
          ],
          '#ddd',
        ) + text(toX(tick), BOTTOM + 16, tick),
    ),
    ...up.map(
      (tick) =>
        line(
          [
            [LEFT, toY(tick)],
            [RIGHT, toY(tick)],
          ],
          '#ddd',
        ) + text(LEFT - 6, toY(tick) + 4, tick, 'text-anchor="end"'),
    ),
    text((LEFT + RIGHT) / 2, HEIGHT - 8, x),
    text(-(TOP + BOTTOM) / 2, 16, y, 'text-anchor="middle" transform="rotate(-90)"'),
    // References go on top, where a result that agrees cannot hide them.
    ...curves.reverse(),
    '</svg>\n',
  ].join('\n');
}
