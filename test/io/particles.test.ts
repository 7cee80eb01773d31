import { expect, test } from 'vitest';
import { parseParticles } from '../../src/io/read/particles.ts';
import { file } from './files.ts';
import { CORNERS, splatPly, TEXT_PLY } from './meshes.ts';

const parse = (text: string, dim: 2 | 3 = 2) => parseParticles(file('cloud.csv', text), dim);

test.each([
  ['clean', 'x,y\n0.5,-1\n2,0.03\n'],
  ['saved on Windows', '\ufeffX,Y\r\n0.5,-1\r\n2,0.03'],
  ['with mixed line ends', 'x,y\r0.5,-1\r\n2,0.03\n'],
  ['with semicolons and decimal commas', 'x;y\n0,5;-1\n2;3,0E-2\n'],
  ['with tabs', 'x\ty\n0.5\t-1\n2\t0.03\n'],
  ['in aligned columns', '   x     y\n 0.5    -1\n   2  0.03\n'],
  ['with spaces and units', 'x (m) y (m)\n0.5 -1\n2 0.03\n'],
  ['with a separator after the header alone', 'x,y,\n0.5,-1\n2,0.03\n'],
  ['from numpy.savetxt', '# x y\n5.0e-01 -1.0e+00\n2.0e+00 3.0e-02\n'],
  ['from ParaView', '"id","Points:0","Points:1","Points:2"\n7,0.5,-1,0\n8,2,0.03,0\n'],
  ['under a title, with empty rows', 'Survey of x and y, "May\n,,\nx,y\n\n0.5,-1\n,\n2,0.03\n\n'],
  ['with units, quotes and other columns', 'note, y (m), x [m],\n"a, b", -1,"0.5",\n"#2",0.03,2,\n'],
])('a table %s', async (_, text) => {
  expect(await parse(text)).toEqual({ count: 2, positions: Float64Array.of(0.5, -1, 2, 0.03), velocities: undefined });
});

test.each([
  ['0.5,1\n2,3\n', /no header row/],
  ['x,y\n', /no particles/],
  ['id,x,y\n1,2,3\nTotal,2,3\n', /line 3 is labelled "Total"/],
  ['x,y\n# a comment\n#N/A,1\n', /line 3: x is "#N\/A"/],
  ['x,y\n1,2\n3,\n', /line 3: y is empty/],
  ['x,y,intensity\n1,2,90\n4,90\n', /line 3 has 2 values but the header has 3/],
  ['x y intensity\n1 2 90\n4   90\n', /line 3 has 2 values but the header has 3/],
  ['x,y,note\n1,2,"two\nlines"\n1.2.3,4,\n', /line 4: x is "1.2.3"/],
  ['x y (mm)\n1 2\n', /"y" is in "mm"/],
  ['Title\n\nx,y\n1,NaN\n', /line 4: y is "NaN"/],
  ['x,y\n1,1e999\n', /line 2: y is "1e999"/],
  ['x,y\n0,5,1,5\n', /line 2 has 4 values.*semicolons/],
  ['x;y\n1,234;2\n', /line 2: x is "1,234".*decimals or thousands/],
  ['x (mm),y (mm)\n1,2\n', /"x" is in "mm"/],
  ['x,y,X\n1,2,3\n', /two columns "x"/],
  ['x,y,vx\n1,2,3\n', /no column "vy"/],
  ['x,y,z\n1,2,3\n1,2,4\n', /differ in z/],
])('%j is refused', async (text, cause) => {
  await expect(parse(text)).rejects.toMatchObject({ code: 'invalid-file', message: expect.stringMatching(cause) });
});

test('other rows settle whether a comma marks decimals', async () => {
  expect((await parse('x;y\n1,234;0,5\n')).positions).toEqual(Float64Array.of(1.234, 0.5));
});

test("a mesh's vertices can be particles", async () => {
  expect([...(await parseParticles(file('cube.ply', TEXT_PLY), 3)).positions]).toEqual(CORNERS.flat());
});

test('compressed splats lie in the box of their chunk, by 11, 10 and 11 bits', async () => {
  const words = Array<number>(258)
    .fill(0)
    .with(255, 1500 * 2 ** 21 + 700 * 2 ** 11 + 3)
    .with(257, 2 ** 32 - 1);
  const { count, positions } = await parseParticles(file('splats.ply', splatPly(words)), 3);
  expect(count).toBe(258);
  expect([...positions.slice(3 * 255)]).toEqual(
    [1500, 700, 3, 10, 20, 30, 11, 22, 33].map((x) => expect.closeTo(x, 9)),
  );
});

test('compressed splats need a chunk for each 256', async () => {
  await expect(parseParticles(file('splats.ply', splatPly(Array(513).fill(0))), 3)).rejects.toThrow(/3 chunks, not 2/);
});
