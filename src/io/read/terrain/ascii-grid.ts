// ESRI ASCII grids, with the dx and dy that GDAL writes for cells that are not square.
import { badFile, textOf, type InputFile } from '../input.ts';
import { badLine, linesOf, numberOn, numberOrNaNOn, quoted } from '../text.ts';
import { checkSides, REPROJECT, type Survey } from './survey.ts';

const KEYS = /^(ncols|nrows|[xy]ll(corner|center|centre)|cellsize|d[xy]|nodata_value|nodata)$/;
/** The format's own, where the header names none. */
const NO_DATA = -9999;
/** Decimal commas, as ArcGIS writes in much of Europe, come between spaces. Any other comma separates numbers. */
const DECIMAL_COMMAS = /^[^\s,.;]+(,\d+)?([\s;]+[^\s,.;]+(,\d+)?)+;?$/;

function wordsIn(text: string): string[] {
  return (DECIMAL_COMMAS.test(text) ? text.replaceAll(',', '.') : text).split(/[\s,;]+/).filter(Boolean);
}

/** `projection` is the text of the .prj file beside it, if there is one. */
export function readAsciiGrid(file: InputFile, projection?: string): Survey {
  const header = new Map<string, number>();
  const field = (...names: string[]): number => {
    const name = names.find((each) => header.has(each));
    if (!name) throw badFile(file, `its header has no ${names.join(' or ')}. Is it an ESRI ASCII grid?`);
    return header.get(name)!;
  };
  let [heights, count]: [Float64Array | undefined, number] = [undefined, 0];
  for (const { number, text } of linesOf(textOf(file))) {
    const words = wordsIn(heights ? text : text.replace(/^(\w+)\s*[=:]/, '$1 '));
    if (words.length === 0) continue;
    const key = words[0].toLowerCase();
    if (!heights && KEYS.test(key)) {
      if (words.length !== 2) throw badLine(file, number, `${quoted(text)} must be a name and one number.`);
      header.set(
        key.replace('centre', 'center'),
        (key.startsWith('nodata') ? numberOrNaNOn : numberOn)(file, number, words[1]),
      );
    } else if (header.size > 0) {
      if (!heights) {
        checkSides(file, field('ncols'), field('nrows'));
        heights = new Float64Array(Math.min(field('ncols') * field('nrows'), file.bytes.length));
      }
      for (const word of words) heights[count++] = numberOrNaNOn(file, number, word);
    }
  }
  const columns = field('ncols');
  const rows = field('nrows');
  if (!heights || count !== columns * rows) {
    throw badFile(file, `its header asks for ${columns} by ${rows} heights, but it has ${count}.`);
  }
  const spacing = [field('cellsize', 'dx'), field('cellsize', 'dy')];
  if (!spacing.every((step) => step > 0)) throw badFile(file, 'its cellsize must be more than 0.');
  const corner = ['x', 'y'].map(
    (axis, at) => field(`${axis}llcorner`, `${axis}llcenter`) + (header.has(`${axis}llcorner`) ? spacing[at] / 2 : 0),
  );
  const missing = Math.fround(header.get('nodata_value') ?? header.get('nodata') ?? NO_DATA);
  heights = heights.map((height) => (Math.fround(height) === missing ? NaN : height));
  const crs = projection?.trim() || undefined;
  if (crs ? /^(GEOG|Projection\s+GEOGRAPHIC)/i.test(crs) : looksLikeDegrees(heights, corner, spacing[0])) {
    throw badFile(file, `its coordinates ${crs ? 'are' : 'look like'} degrees. ${REPROJECT}`);
  }
  if (crs && /UNIT\["[^"]*(foot|feet)/i.test(crs)) throw badFile(file, `its coordinates are feet. ${REPROJECT}`);
  return { columns, rows, heights, corner, spacing, crs: crs?.startsWith('PROJCS') ? crs : undefined };
}

/** Read as metres, such ground would rise by a hundred cells from one cell to the next, on average. */
function looksLikeDegrees(heights: Float64Array, [x, y]: number[], spacing: number): boolean {
  const climb = heights.reduce((sum, height, at) => sum + (Math.abs(height - heights[at - 1]) || 0), 0);
  return Math.abs(x) <= 360 && Math.abs(y) <= 90 && spacing < 0.1 && climb > 100 * spacing * heights.length;
}
