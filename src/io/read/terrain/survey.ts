// A grid of heights in the coordinates of a map, and what a heightfield makes of it.
import type { Up } from '../../../math/up.ts';
import { badFile, checkLimit, INPUT_LIMITS, type Fields, type InputFile } from '../input.ts';

export interface Survey {
  columns: number;
  rows: number;
  /** Metres, row by row from the north, each from the west. NaN where there are no data. */
  heights: Float64Array;
  /** East and north: of the south-western sample, and from one sample to the next. */
  corner: number[];
  spacing: number[];
  /** An EPSG code, or well-known text. */
  crs?: number | string;
}

export const REPROJECT = 'Reproject it to metres, as with "gdalwarp -t_srs EPSG:32632" for UTM zone 32N.';

export function checkSides(file: InputFile, columns: number, rows: number): void {
  if (![columns, rows].every((side) => Number.isInteger(side) && side >= 2)) {
    throw badFile(file, `it is ${columns} by ${rows}, and each side must be a whole number from 2 up.`);
  }
  checkLimit(file, Math.max(columns, rows), INPUT_LIMITS.heightfieldSide, 'cells a side');
}

/** Gives each gap the mean of its neighbours, from the rim inward. */
function fillGaps(heights: Float64Array, columns: number, gaps: Uint32Array): void {
  const around = (at: number): number[] =>
    [at - columns, at + columns, at % columns > 0 ? at - 1 : -1, (at + 1) % columns > 0 ? at + 1 : -1].filter(
      (other) => other >= 0 && other < heights.length,
    );
  const isKnown = (at: number): boolean => !Number.isNaN(heights[at]);
  for (let rim = Array.from(gaps.filter((at) => around(at).some(isKnown))); rim.length > 0;) {
    const means = rim.map((at) =>
      around(at)
        .filter(isKnown)
        .reduce((sum, other, _, { length }) => sum + heights[other] / length, 0),
    );
    rim.forEach((at, index) => (heights[at] = means[index]));
    rim = [...new Set(rim.flatMap(around).filter((at) => !isKnown(at)))];
  }
}

export interface Placing {
  dim: unknown;
  up: Up;
  /** The height of cells with no data. */
  noData?: number;
  warn(message: string): void;
}

/** The fields of a heightfield. With y up, north is −z. In 2D it is the middle row. */
export function heightfieldOf(file: InputFile, survey: Survey, { dim, up, noData, warn }: Placing): Fields {
  const { columns, rows, corner, spacing, crs } = survey;
  const middle = Math.floor(rows / 2) * columns;
  const heights = dim === 2 ? survey.heights.slice(middle, middle + columns) : survey.heights;
  const gaps = new Uint32Array(heights.length).map((_, at) => at).filter((at) => Number.isNaN(heights[at]));
  if (gaps.length === heights.length)
    throw badFile(file, `none of its cells${dim === 2 ? ' in the middle row' : ''} has data.`);
  if (noData !== undefined) for (const at of gaps) heights[at] = noData;
  else if (gaps.length > 0) {
    warn(
      `${gaps.length.toLocaleString('en')} cells have no data, and are filled from their neighbours. "noData" gives them a height.`,
    );
    fillGaps(heights, columns, gaps);
  }
  const low = heights.reduce((least, height) => Math.min(least, height));
  const rise = heights.reduce((most, height) => Math.max(most, height)) - low || 1;
  if (rise > 20_000)
    throw badFile(
      file,
      `its heights go from ${low} to ${low + rise} m. If one of those marks no data, declare it in the file.`,
    );
  const [east, north] = [columns, rows].map((side, axis) => corner[axis] + (side - 1) * spacing[axis]);
  const [west, south] = corner;
  const high = low + rise;
  const { min, max } =
    dim === 2
      ? { min: [west, low], max: [east, high] }
      : up === 'z'
        ? { min: [west, south, low], max: [east, north, high] }
        : { min: [west, low, -north], max: [east, high, 0 - south] };
  return {
    min,
    max,
    heights: heights.map((height) => (height - low) / rise),
    ...(dim !== 2 && { columns, ...(crs !== undefined && { crs }) }),
    ...(gaps.length > 0 && { gaps }),
  };
}
