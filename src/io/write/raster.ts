// Maps of a flow over a terrain, on the terrain's own grid, and GeoTIFF for them.
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { HeightfieldInput } from '../../shapes/heightfield.ts';
import { countOf, flatten, widthOf } from '../../shapes/numbers.ts';
import type { Particles } from '../../simulation/simulator.ts';

const NO_DATA = -9999;
const [PROJECTED, PIXEL_IS_AREA, USER_DEFINED, METRE] = [1, 1, 32767, 9001];
/** The library keeps 1,000 bytes for all the tags. */
const LONGEST_WKT = 620;

/** A pixel for each of a heightfield's samples, row by row from the north. */
export interface MapGrid {
  columns: number;
  rows: number;
  /** East and north, of the north-western corner; and a pixel's sides. */
  corner: number[];
  spacing: number[];
  gaps: ArrayLike<number>;
  crs?: number | string;
}

/** Of the scene's first heightfield, or the reason why it has none. */
export function mapGridOf({ dim, up, colliders }: ResolvedScene): MapGrid | string {
  const collider = colliders.find(({ input }) => input.shape.type === 'heightfield');
  if (dim === 2 || !collider) return 'needs a 3D scene with a heightfield collider';
  const { min, max, heights, columns: given, gaps = [], crs } = collider.input.shape as HeightfieldInput;
  const { pose, geometry } = collider.shape;
  if (Math.abs(pose.rotation[3]) !== 1) return "needs a heightfield that is not turned; remove its pose's rotation";
  const shift = pose.position.map((metres, axis) => metres - geometry.center[axis]);
  const columns = given ?? widthOf(heights!)!;
  const rows = countOf(heights!) / columns;
  const across = up === 'z' ? 1 : 2;
  const spacing = [(max[0] - min[0]) / (columns - 1), (max[across] - min[across]) / (rows - 1)];
  const north = up === 'z' ? max[1] + shift[1] : -(min[2] + shift[2]);
  return {
    columns,
    rows,
    corner: [min[0] + shift[0] - spacing[0] / 2, north + spacing[1] / 2],
    spacing,
    gaps: flatten(gaps),
    crs,
  };
}

/**
 * The material's depth, measured upright, and the speed of its mean velocity. Each particle is spread over a square a cell
 * wide, or a pixel wide if that is more. So the depths add up to the volume.
 */
export function flowMaps(
  scene: ResolvedScene,
  grid: MapGrid,
  particles: Pick<Particles, 'count' | 'positions' | 'velocities'>,
): Record<'depth' | 'speed', Float32Array> {
  const { columns, rows, corner, spacing } = grid;
  const { count, positions, velocities } = particles;
  const [wide, tall] = spacing.map((side) => Math.max(scene.cellSize / side, 1));
  const each = scene.particleVolume / (wide * spacing[0] * tall * spacing[1]);
  const depth = new Float32Array(columns * rows);
  const flow = new Float32Array(3 * columns * rows);
  for (let at = 0; at < 3 * count; at += 3) {
    const left = (positions[at] - corner[0]) / spacing[0] - wide / 2;
    const top = (corner[1] - (scene.up === 'z' ? positions[at + 1] : -positions[at + 2])) / spacing[1] - tall / 2;
    for (let row = Math.max(Math.floor(top), 0); row < Math.min(top + tall, rows); row++) {
      const height = each * (Math.min(row + 1, top + tall) - Math.max(row, top));
      for (let column = Math.max(Math.floor(left), 0); column < Math.min(left + wide, columns); column++) {
        const pixel = row * columns + column;
        const share = height * (Math.min(column + 1, left + wide) - Math.max(column, left));
        depth[pixel] += share;
        for (let axis = 0; axis < 3; axis++) flow[3 * pixel + axis] += share * velocities[at + axis];
      }
    }
  }
  return {
    depth,
    speed: depth.map((metres, at) => metres && Math.hypot(flow[3 * at], flow[3 * at + 1], flow[3 * at + 2]) / metres),
  };
}

export const fitsGeoTiff = ({ crs }: MapGrid): boolean => typeof crs !== 'string' || crs.length <= LONGEST_WKT;

export async function encodeGeoTiff(grid: MapGrid, values: Float32Array): Promise<Uint8Array> {
  const { writeArrayBuffer } = await import('geotiff');
  const { columns, rows, corner, spacing, gaps, crs } = grid;
  const pixels = values.slice();
  for (const at of Array.from(gaps)) pixels[at] = NO_DATA;
  // GDAL and ArcGIS read well-known text from this citation.
  const system = typeof crs === 'string' && fitsGeoTiff(grid) ? { PCSCitationGeoKey: `ESRI PE String = ${crs}|` } : {};
  const isCoded = typeof crs === 'number';
  const tags = {
    width: columns,
    height: rows,
    GDAL_NODATA: `${NO_DATA}\0`,
    ModelPixelScale: [...spacing, 0],
    ModelTiepoint: [0, 0, 0, ...corner, 0],
    GTModelTypeGeoKey: isCoded ? PROJECTED : USER_DEFINED,
    GTRasterTypeGeoKey: PIXEL_IS_AREA,
    ProjectedCSTypeGeoKey: isCoded ? crs : undefined,
    ProjLinearUnitsGeoKey: METRE,
    ...system,
  };
  return new Uint8Array(writeArrayBuffer(pixels, tags));
}
