// The fields that a file gives a heightfield.
import { SiltError } from '../../../errors.ts';
import { upAxis } from '../../../math/up.ts';
import { ENCODINGS, type HeightfieldInput } from '../../../shapes/heightfield.ts';
import { badFile, fileNameOf, formatOf, textOf, type Fields, type InputFile } from '../input.ts';
import type { MeshContext } from '../triangles.ts';
import { readAsciiGrid } from './ascii-grid.ts';
import { parseHeightfield, type Heightfield } from './png.ts';
import { heightfieldOf, type Placing, type Survey } from './survey.ts';

/** Metres round the equator of Web Mercator's sphere. */
const EQUATOR = 2 * Math.PI * 6_378_137;
/** Zoom, column and row, as in a tile server's paths and in the names of its downloads. */
const TILE_NAME = /(?:^|\D)(\d{1,2})[/\\_-](\d+)[/\\_-](\d+)(?:@\dx)?\.png(raw)?$/i;

/** The ground that a tile covers, with its south-western corner at zero. */
function tileSurvey(file: InputFile, tile: Heightfield): Survey {
  const [zoom, column, row] = TILE_NAME.exec(file.name)?.slice(1).map(Number) ?? [];
  if (!(Math.max(column, row) < 2 ** zoom)) {
    throw badFile(file, 'this tile does not say how wide it is. Name it ZOOM-X-Y.png, or give "min" and "max".');
  }
  const side = EQUATOR / 2 ** zoom / Math.cosh(Math.PI * (1 - (2 * row + 1) / 2 ** zoom));
  const spacing = [side / tile.columns, side / tile.rows];
  return { ...tile, heights: Float64Array.from(tile.heights), spacing, corner: spacing.map((step) => step / 2) };
}

async function readPicture(
  file: InputFile,
  { encoding, min, max }: Partial<HeightfieldInput>,
  placing: Placing,
): Promise<Fields> {
  if (encoding !== undefined && !ENCODINGS.includes(encoding))
    throw badFile(file, `"encoding" must be one of ${ENCODINGS.join(', ')}.`);
  const picture = await parseHeightfield(file, encoding);
  const { heights, columns, rows } = picture;
  if (!picture.inMetres) {
    const middle = Math.floor(rows / 2) * columns;
    return placing.dim === 2 ? { heights: heights.slice(middle, middle + columns) } : { heights, columns };
  }
  if (!Array.isArray(min) || !Array.isArray(max)) return heightfieldOf(file, tileSurvey(file, picture), placing);
  const survey = { ...picture, heights: Float64Array.from(heights), corner: [0, 0], spacing: [1, 1] };
  const { min: low, max: high, ...fields } = heightfieldOf(file, survey, placing) as Record<string, number[]>;
  const axis = upAxis(placing.up);
  // A box with no height of its own takes the tile's.
  if (min[axis] === max[axis])
    return {
      ...fields,
      min: min.with(axis, min[axis] + low[axis]),
      max: max.with(axis, max[axis] + high[axis]),
      placed: true,
    };
  const range = [low, high].map((corner) => corner[axis].toFixed(1)).join(' to ');
  placing.warn(
    `its heights of ${range} m are stretched to the box. To keep them, give "min" and "max" the same height, 0.`,
  );
  return fields;
}

/** The text of the .prj file of the same name, if there is one. */
async function projectionBeside(file: InputFile, context: MeshContext): Promise<string | undefined> {
  const name = fileNameOf(file.name).replace(/\w+$/, (extension) => (/[a-z]/.test(extension) ? 'prj' : 'PRJ'));
  return context.readBeside(name).then(textOf, (error) => {
    if (error instanceof SiltError) return undefined;
    throw error;
  });
}

/** `placed` is set if `min` and `max` are the shape's own, amended. */
export async function parseTerrain(
  file: InputFile,
  shape: Fields,
  dim: unknown,
  context: MeshContext,
): Promise<Fields> {
  const { noData } = shape;
  if (noData !== undefined && !Number.isFinite(noData)) throw badFile(file, '"noData" must be a height in metres.');
  const placing = { dim, up: context.up ?? 'y', noData: noData as number | undefined, warn: context.warn };
  const format = formatOf(file, ['png', 'pngraw', 'asc', 'txt', 'grd', 'tif', 'tiff']);
  if (format.startsWith('png')) return readPicture(file, shape, placing);
  if (shape.encoding !== undefined) throw badFile(file, 'only a PNG picture has an "encoding". Remove that.');
  if (format.startsWith('tif'))
    return heightfieldOf(file, await (await import('./geotiff.ts')).readGeoTiff(file, context.warn), placing);
  return heightfieldOf(file, readAsciiGrid(file, await projectionBeside(file, context)), placing);
}
