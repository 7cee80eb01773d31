// GeoTIFF, by OGC 19-008 and GDAL's tags for no data, scale and offset.
import { fromArrayBuffer } from 'geotiff';
import { badFile, parsing, type InputFile } from '../input.ts';
import { checkSides, REPROJECT, type Survey } from './survey.ts';

const [GEOGRAPHIC, PIXEL_IS_POINT, USER_DEFINED, WEB_MERCATOR, METRE] = [2, 2, 32767, 3857, 9001];
/** Metres to the foot and to the US survey foot, by their EPSG codes. */
const FEET: Record<number, number> = { 9002: 0.3048, 9003: 1200 / 3937 };

export function readGeoTiff(file: InputFile, warn: (message: string) => void): Promise<Survey> {
  return parsing(file, 'GeoTIFF', async () => {
    const image = await (await fromArrayBuffer(new Uint8Array(file.bytes).buffer)).getImage();
    const columns = image.getWidth();
    const rows = image.getHeight();
    const tags = image.getFileDirectory();
    checkSides(file, columns, rows);
    if (image.getSamplesPerPixel() > 2) {
      throw badFile(file, `it has ${image.getSamplesPerPixel()} bands, as a picture does. Give one band of heights.`);
    }
    const keys = image.getGeoKeys() ?? {};
    if (keys.GTModelTypeGeoKey === GEOGRAPHIC) throw badFile(file, `its coordinates are degrees. ${REPROJECT}`);
    if ((keys.ProjLinearUnitsGeoKey ?? METRE) !== METRE)
      throw badFile(file, `its coordinates are not metres. ${REPROJECT}`);

    const matrix = tags.getValue('ModelTransformation');
    const scale = tags.getValue('ModelPixelScale');
    const tie = tags.getValue('ModelTiepoint');
    if (!matrix && !(scale && tie)) throw badFile(file, 'it does not say where it lies. Export it as a GeoTIFF.');
    if (matrix && (matrix[1] || matrix[4])) throw badFile(file, `its grid is turned from north. ${REPROJECT}`);
    const steps = matrix ? [matrix[0], matrix[5]] : [scale![0], -scale![1]];
    if (!steps.every((step) => Math.abs(step) > 0)) throw badFile(file, 'its cells have no size.');
    const start = matrix ? [matrix[3], matrix[7]] : steps.map((step, axis) => tie![3 + axis] - step * tie![axis]);
    const toMiddle = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0 : 0.5;
    const corner = [columns, rows].map(
      (side, axis) => start[axis] + steps[axis] * (toMiddle + (steps[axis] < 0 ? side - 1 : 0)),
    );

    const [values, alpha] = (await image.readRasters()) as unknown as ArrayLike<number>[];
    const band = (await image.getGDALMetadata(0)) ?? {};
    const unit = FEET[keys.VerticalUnitsGeoKey] ?? 1;
    const factor = Number(band.SCALE ?? 1);
    const offset = Number(band.OFFSET ?? 0);
    const missing = Math.fround(image.getGDALNoData() ?? NaN);
    const hasAlpha = tags.getValue('ExtraSamples')?.[0];
    const heights = new Float64Array(columns * rows).map((_, at) => {
      const column = at % columns;
      const row = Math.floor(at / columns);
      const from = (steps[1] < 0 ? row : rows - 1 - row) * columns + (steps[0] > 0 ? column : columns - 1 - column);
      const isGap =
        !Number.isFinite(values[from]) || Math.fround(values[from]) === missing || (hasAlpha && alpha[from] === 0);
      return isGap ? NaN : unit * (factor * values[from] + offset);
    });
    const code = keys.ProjectedCSTypeGeoKey;
    if (code === WEB_MERCATOR)
      warn(`Web Mercator stretches lengths away from the equator, so slopes are too gentle. ${REPROJECT}`);
    if (code === USER_DEFINED)
      warn('its projection has no EPSG code, so results get its coordinates but not its name. "crs" gives one.');
    return {
      columns,
      rows,
      heights,
      corner,
      spacing: steps.map(Math.abs),
      crs: code === USER_DEFINED ? undefined : code,
    };
  });
}
