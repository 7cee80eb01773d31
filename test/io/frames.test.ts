import fc from 'fast-check';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { expect, test } from 'vitest';
import { parseParticles } from '../../src/io/read/particles.ts';
import { encodeCsv } from '../../src/io/write/csv.ts';
import type { Frame } from '../../src/io/write/frame.ts';
import { encodeNpy } from '../../src/io/write/npy.ts';
import { encodePly } from '../../src/io/write/ply.ts';
import { ROWS_PER_CHUNK } from '../../src/io/write/table.ts';
import { encodeVtu } from '../../src/io/write/vtk.ts';
import { file, joined } from './files.ts';

const FLAT: Frame = {
  dim: 2,
  particles: {
    count: 2,
    ids: Uint32Array.of(3, 4_000_000_000),
    positions: Float64Array.of(0.1, -2, 1000.000000001, 4),
    velocities: Float32Array.of(0.1, 0, -1, 8),
    materials: Uint32Array.of(1, 0),
    pressures: Float32Array.of(250, -0.5),
  },
};

function cloud(positions: Float64Array, velocities: Float32Array): Frame {
  const count = positions.length / 3;
  return {
    dim: 3,
    particles: { count, ids: Uint32Array.from({ length: count }, (_, id) => id), positions, velocities },
  };
}

async function expectRoundTrip(frame: Frame) {
  for (const written of [file('a.csv', joined(encodeCsv(frame))), file('a.ply', joined(encodePly(frame)))]) {
    const { positions, velocities } = await parseParticles(written, 3);
    expect(positions.every((value, at) => value === frame.particles.positions[at])).toBe(true);
    expect(velocities!.every((value, at) => Math.fround(value) === frame.particles.velocities![at])).toBe(true);
    expect(positions).toHaveLength(frame.particles.positions.length);
  }
}

test('CSV has the fixed columns first', () => {
  expect(joined(encodeCsv(FLAT)).toString()).toBe(
    'id,x,y,vx,vy,material,pressure\n3,0.1,-2,0.100000001,0,1,250\n4000000000,1000.000000001,4,-1,8,0,-0.5\n',
  );
});

test('CSV and PLY lose no digit', async () => {
  const finite = { noNaN: true, noDefaultInfinity: true, minLength: 6, maxLength: 6 };
  const frames = fc.tuple(fc.float64Array(finite), fc.float32Array(finite)).map((vectors) => cloud(...vectors));
  await fc.assert(fc.asyncProperty(frames, expectRoundTrip), { seed: 1, numRuns: 50 });
});

test('a frame of several chunks is whole', async () => {
  const positions = Float64Array.from({ length: 3 * (ROWS_PER_CHUNK + 1) }, (_, at) => at);
  await expectRoundTrip(cloud(positions, Float32Array.from(positions)));
});

test('three.js reads a 2D PLY frame as the plane z = 0', () => {
  const geometry = new PLYLoader().parse(new Uint8Array(joined(encodePly(FLAT))).buffer);
  expect([...geometry.attributes.position.array]).toEqual([0.1, -2, 0, 1000.000000001, 4, 0]);
});

test('.npy is an aligned header and packed records', () => {
  const bytes = joined(encodeNpy(FLAT));
  const start = 10 + bytes.readUInt16LE(8);
  expect(bytes.toString('latin1', 0, 8)).toBe('\x93NUMPY\x01\x00');
  expect(start % 64).toBe(0);
  expect(bytes.toString('latin1', 10, start).replace(/ +\n$/, '')).toBe(
    "{'descr': [('id', '<u4'), ('x', '<f8'), ('y', '<f8'), ('vx', '<f4'), ('vy', '<f4'), ('material', '<u4'), " +
      "('pressure', '<f4')], 'fortran_order': False, 'shape': (2,), }",
  );
  const second = bytes.subarray(start + 36);
  expect([second.length, second.readUInt32LE(0), second.readDoubleLE(12), second.readFloatLE(32)]).toEqual([
    36, 4e9, 4, -0.5,
  ]);
});

test('a .vtu holds each field as a length and its bytes', () => {
  const tags = joined(encodeVtu(FLAT))
    .toString()
    .matchAll(/type="(\w+)" Name="(\w+)".*>(.+)</g);
  const types = {
    Float64: Float64Array,
    Float32: Float32Array,
    Int32: Int32Array,
    UInt32: Uint32Array,
    UInt8: Uint8Array,
  };
  const arrays = Array.from(tags, ([, type, name, text]) => {
    const block = Buffer.from(text, 'base64');
    const { buffer } = new Uint8Array(block.subarray(8, 8 + Number(block.readBigUInt64LE())));
    return [name, [...new types[type as keyof typeof types](buffer)]];
  });
  expect(Object.fromEntries(arrays)).toEqual({
    position: [0.1, -2, 0, 1000.000000001, 4, 0],
    connectivity: [0, 1],
    offsets: [1, 2],
    types: [1, 1],
    id: [3, 4e9],
    velocity: [Math.fround(0.1), 0, 0, -1, 8, 0],
    material: [1, 0],
    pressure: [250, -0.5],
  });
});
