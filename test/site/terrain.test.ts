import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { CpuSimulation } from 'silt-mpm';
import { loadScene } from 'silt-mpm/node';
import { expect, test, vi } from 'vitest';
import { resolveScene } from '../../src/scene/resolve.ts';
import { contentsOf, readTable, silt, useScratchFolder } from '../cli/harness.ts';
import { largestGap, near } from '../solver/scenes.ts';
import { gdal, readBack } from '../support/python.ts';

useScratchFolder();

const [EAST, NORTH] = [640_000, 5_200_000];
/** Falls to the east, and more gently to the south. */
const heightAt = (x, y) => 1500 - 0.25 * (x - EAST) + 0.125 * (y - NORTH);

/** 12 by 8 cells of 2 m. The north-western one has no data. */
function grid(above = () => 0) {
  const row = (y) => Array.from({ length: 12 }, (_, at) => heightAt(EAST + 2 * at + 1, y) + above(at));
  const rows = Array.from({ length: 8 }, (_, at) => row(NORTH + 15 - 2 * at));
  rows[0][0] = -9999;
  return [
    `ncols 12`,
    'nrows 8',
    `xllcorner ${EAST}`,
    `yllcorner ${NORTH}`,
    'cellsize 2',
    'NODATA_value -9999',
    ...rows.map((each) => each.join(' ')),
  ].join('\n');
}

async function terrainOf(file, shape = {}, fields = {}) {
  const scene = {
    dim: 3,
    up: 'z',
    cellSize: 1,
    ...fields,
    colliders: [{ shape: { type: 'heightfield', file, ...shape } }],
  };
  writeFileSync('scene.json', JSON.stringify(scene));
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  return loadScene('scene.json').finally(() => spy.mockRestore());
}

const shapeOf = async (...args) => (await terrainOf(...args)).colliders[0].shape;

test('a grid lies in its own coordinates, with north along y or −z, and keeps its gaps', async () => {
  writeFileSync('site.asc', grid());
  const [x, y] = [EAST + 10.5, NORTH + 6.25];
  const [onZ, onY] = [
    resolveScene(await terrainOf('site.asc')),
    resolveScene(await terrainOf('site.asc', {}, { up: 'y' })),
  ];
  expect(onZ.colliders[0].shape.distance(x, y, heightAt(x, y))).toBeCloseTo(0, 5);
  expect(onY.colliders[0].shape.distance(x, heightAt(x, y), -y)).toBeCloseTo(0, 5);
  const { gaps, heights } = await shapeOf('site.asc');
  expect([[...gaps], heights[0]]).toEqual([[0], expect.closeTo((heights[1] + heights[12]) / 2, 12)]);
  expect((await shapeOf('site.asc', { noData: 1600 })).max).toEqual([EAST + 23, NORTH + 15, 1600]);
  expect((await shapeOf('site.asc', {}, { dim: 2, up: 'y' })).max).toEqual([EAST + 23, heightAt(EAST + 1, NORTH + 7)]);
});

test('a grid is the same however it was typed, and as each kind of GeoTIFF that GDAL writes', async () => {
  const clean = grid();
  writeFileSync('site.asc', clean);
  const expected = await shapeOf('site.asc');
  for (const text of [
    `\uFEFFMy site\r\n\r\n${clean.toUpperCase().replaceAll('\n', ' \r\n\r\n')}`,
    clean.replaceAll('.', ','),
    clean.replaceAll(' ', ','),
    clean.replaceAll(' ', ';').replaceAll('.', ','),
    clean.replace(/(\d) (?=\d)/g, '$1\n').replace(`xllcorner ${EAST}`, `xllcenter\t${EAST + 1}`),
    clean.replace('NODATA_value -9999\n', '').replace('cellsize 2', 'dx 2\ndy 2'),
    clean.replaceAll('-9999', 'nan'),
  ]) {
    writeFileSync('typed.ASC', text);
    expect(await shapeOf('typed.ASC')).toEqual(expected);
  }
  for (const options of [
    '-co COMPRESS=LZW -co PREDICTOR=3',
    '-ot Float64 -co TILED=YES -co COMPRESS=DEFLATE -co BIGTIFF=YES -mo AREA_OR_POINT=Point',
    '-ot Int16 -scale 1500 1501 0 8 -a_scale 0.125 -a_offset 1500 -co ENDIANNESS=BIG',
    '-of COG -co COMPRESS=ZSTD',
  ]) {
    gdal(`gdal_translate -q -a_srs EPSG:32632 ${options} site.asc site.tif`);
    expect(await shapeOf('site.tif'), options).toEqual({ ...expected, crs: 32632 });
  }
});

test('a terrain that is not in metres, or is damaged, is refused with its cause', async () => {
  writeFileSync('site.asc', grid());
  for (const [options, message] of [
    ['-a_srs EPSG:4326 -a_ullr 9 47 9.1 46.9', 'its coordinates are degrees. Reproject'],
    ['-a_srs EPSG:2227', 'its coordinates are not metres'],
    ['-b 1 -b 1 -b 1', 'it has 3 bands'],
  ]) {
    gdal(`gdal_translate -q ${options} site.asc site.tif`);
    await expect(shapeOf('site.tif')).rejects.toThrow(message);
  }
  for (const [text, message] of [
    [grid().slice(0, -10), 'asks for 12 by 8 heights, but it has 95'],
    [grid().replace('cellsize 2\n', ''), 'its header has no cellsize or dx'],
    [grid().replace('ncols 12', 'ncols 99999'), '99,999 cells a side is over the limit'],
    [`${grid()} x`, 'line 14: "x" is not a plain number'],
    [
      grid().replace(`${EAST}`, '9').replace(`${NORTH}`, '46').replace('cellsize 2', 'cellsize 0.0003'),
      'look like degrees',
    ],
  ]) {
    writeFileSync('bad.asc', text);
    await expect(shapeOf('bad.asc')).rejects.toThrow(message);
  }
});

test('a Terrain-RGB tile gives metres, and its name gives its width', async () => {
  const metres = [812.3, 840, 905.7, 3300];
  const picture = (code) =>
    encode({
      width: 2,
      height: 2,
      channels: 3,
      data: Uint8Array.from(metres.map(code).flatMap((each) => [each >> 16, each >> 8, each])),
    });
  mkdirSync('12/2048', { recursive: true });
  // Its middle lies at 60° north, where Web Mercator doubles lengths.
  writeFileSync(
    '12/2048/1189.png',
    picture((height) => Math.round(10 * (height + 10_000))),
  );
  writeFileSync(
    'other.png',
    picture((height) => Math.round(256 * (height + 32_768))),
  );
  const heightsOf = ({ min, max, heights }) => Array.from(heights, (share) => min[2] + share * (max[2] - min[2]));
  const tile = await shapeOf('12/2048/1189.png');
  expect(heightsOf(tile)).toEqual(near(metres, 3));
  expect((2 * (tile.max[0] - tile.min[0])) / (40_075_017 / 4096 / 2)).toBeCloseTo(1, 2.5);
  expect(heightsOf(await shapeOf('other.png', { encoding: 'terrarium', min: [0, 0, 0], max: [9, 9, 0] }))).toEqual(
    near(metres, 2),
  );
  const box = { min: [0, 0, 0], max: [9, 9, 1] };
  expect(heightsOf(await shapeOf('12/2048/1189.png', box))).toEqual(
    near(
      metres.map((height) => (height - 812.3) / 2487.7),
      6,
    ),
  );
  expect((await shapeOf('12/2048/1189.png', { ...box, encoding: 'grey' })).heights[0]).toBeCloseTo(0.53, 1);
  await expect(shapeOf('other.png', { encoding: 'terrarium' })).rejects.toThrow('Name it ZOOM-X-Y.png');
});

const GROUND = { type: 'heightfield', file: 'site.asc' };
const SQUARE = [
  [4, 4],
  [10, 4],
  [10, 8],
  [4, 8],
].map(([x, y]) => [EAST + x, NORTH + y]);
const site = (shape) => ({
  ...{ dim: 3, up: 'z', cellSize: 1, fps: 6, duration: 5 / 6, realTime: true, materials: { mud: { type: 'fluid' } } },
  bodies: [{ material: 'mud', shape: { type: 'layer', ...shape } }],
  colliders: [{ shape: GROUND }],
});

test.each([
  ['a depth inside a polygon', { bottom: GROUND, depth: 2, polygon: SQUARE }, 48],
  ['what lies between two terrains', { bottom: GROUND, top: { ...GROUND, file: 'before.asc' } }, 3 * 2 * 2 * 14],
])('a body may be %s', async (_, shape, volume) => {
  writeFileSync('site.asc', grid());
  writeFileSync(
    'before.asc',
    grid((column) => (column === 5 || column === 6 ? 3 : 0)),
  );
  writeFileSync('scene.json', JSON.stringify({ ...site(shape), cellSize: 0.5 }));
  const { count, positions } = await (await CpuSimulation.create(await loadScene('scene.json'))).read();
  expect(count / 64 / volume).toBeCloseTo(1, 1.2);
  const depths = Array.from(
    { length: count },
    (_, at) => positions[3 * at + 2] - heightAt(positions[3 * at], positions[3 * at + 1]),
  );
  expect([Math.min(...depths) > 0, Math.max(...depths) < (shape.depth ?? 3)]).toEqual([true, true]);
});

test('GDAL finds the rasters in the right place, every format keeps the coordinates, and a run resumes to the same files', async () => {
  writeFileSync('plain.asc', grid());
  gdal('gdal_translate -q -of AAIGrid -a_srs EPSG:32632 plain.asc site.asc');
  writeFileSync('slide.json', JSON.stringify(site({ bottom: GROUND, depth: 2, polygon: SQUARE })));
  const run = (more) => silt(`run slide.json --backend cpu --format tif,npz,csv,ply,usd --surface ${more}`);
  expect((await run('--out whole')).code).toBe(0);
  await run('--out parts --duration 0.34');
  expect((await run('--out parts --resume')).code).toBe(0);
  const kept = (folder) => Object.entries(contentsOf(folder)).filter(([name]) => /tif|npz|usd/.test(name));
  expect(kept('parts')).toEqual(kept('whole'));

  const info = JSON.parse(gdal('gdalinfo -json whole/deposit.tif'));
  expect(info).toMatchObject({
    size: [12, 8],
    geoTransform: [EAST, 2, 0, NORTH + 16, 0, -2],
    bands: [{ noDataValue: -9999 }],
  });
  expect(info.coordinateSystem.wkt).toContain('UTM zone 32N');
  const [deposit, deepest, fastest] = ['deposit', 'max_depth', 'max_speed'].map((name) => {
    gdal(`gdal_translate -q -of XYZ whole/${name}.tif map.xyz`);
    return readFileSync('map.xyz', 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number))
      .filter(([, , value]) => value >= 0);
  });
  const [archive, surface, stage] = readBack('whole/run.npz', 'whole/surface_00005.ply', 'whole/stage.usda');
  const last = archive.position_00005;
  expect(archive).toMatchObject({ frame: [0, 1, 2, 3, 4, 5], time: [0, 1, 2, 3, 4, 5].map((frame) => frame / 6) });
  expect(last).toEqual(
    readTable('whole/frame_00005.csv')
      .slice(1)
      .map((row) => row.slice(1, 4).map(Number)),
  );
  const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
  expect([deposit.length, 4 * sum(deposit, ([, , depth]) => depth)]).toEqual(near([95, last.length / 8], 0.5));
  for (const axis of [0, 1]) {
    const middle = sum(deposit, (pixel) => pixel[axis] * pixel[2]) / sum(deposit, (pixel) => pixel[2]);
    expect(middle).toBeCloseTo(sum(last, (point) => point[axis]) / last.length, 1);
  }
  expect(Math.max(...deepest.map(([, , depth]) => depth))).toBeCloseTo(2, 0.3);
  expect(Math.max(...fastest.map(([, , speed]) => speed))).toBeGreaterThan(4);

  // In float32, northings here are half a metre apart.
  expect(new Set(surface.points.filter((_, at) => at % 3 === 1)).size).toBeGreaterThan(100);
  const { points, matrix } = stage.frames[5]['/Silt/Surfaces/mud'];
  expect(
    largestGap(
      points.map((metres, at) => metres + matrix[12 + (at % 3)]),
      surface.points,
    ),
  ).toBeLessThan(1e-6);
});

test("files that only have a run's names are the user's", async () => {
  await silt('run puddle.json --backend cpu --format csv --out a');
  for (const name of ['run.npz', 'gauges.csv', 'deposit.tif']) writeFileSync(`a/${name}`, 'mine');
  expect((await silt('run puddle.json --backend cpu --format npz --out a --overwrite')).stderr).toContain(
    'no run in that folder wrote it',
  );
  expect((await silt('run puddle.json --backend cpu --format csv --out a --overwrite')).code).toBe(0);
  for (const name of ['run.npz', 'gauges.csv', 'deposit.tif']) expect(readFileSync(`a/${name}`, 'utf8')).toBe('mine');
  expect((await silt('run puddle.json --format tif')).stderr).toContain(
    '--format tif needs a 3D scene with a heightfield',
  );
});
