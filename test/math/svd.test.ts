import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { mat3, quat } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { mathShaders } from '../../src/generated/math.ts';
import { solidsShaders } from '../../src/generated/solids.ts';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { bindStage } from '../../src/gpu/dispatch.ts';
import { Kernel } from '../../src/gpu/kernel.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { leftCauchyGreen, leftStretch } from '../../src/math/stretch.ts';
import { svd } from '../../src/math/svd.ts';
import { createMat3 } from '../../src/math/vectors.ts';
import { largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

/** A negative value is the smallest in size, which is where the SVD puts an inversion. 2D takes the first two. */
const SINGULAR_VALUES = {
  distinct: [
    [0.5, 2, 1.3],
    [1e-3, 30, 1],
    [0.99, 1.02, 1.001],
  ],
  repeated: [
    [1, 1, 1],
    [2, 2, 0.5],
    [0.5, 2, 0.5],
    [1, 1 + 1e-6, 1 - 1e-6],
    [0.01, 0.01, 0.01],
  ],
  zero: [
    [0, 1, 2],
    [1, 0, 1],
    [0, 3, 0],
    [0, 0, 0],
    [1e-20, 1, 1],
  ],
  negative: [
    [-0.5, 1, 2],
    [2, -0.1, 2],
    [-1, 1, 1],
    [-1e-3, 1, 5],
  ],
};

const product = (...matrices) => matrices.reduce((a, b) => mat3.multiply(createMat3(), a, b));
const transposed = (matrix) => mat3.transpose(createMat3(), matrix);
const diagonal = ([x, y, z]) => [x, 0, 0, 0, y, 0, 0, 0, z];
const ascending = (values) => Array.from(values).sort((a, b) => a - b);

/** F = U Σ Vᵀ, with rotations that lie along the axes, half way between them, and at random. */
function matricesWith(dim, sigma) {
  const degrees = fc.oneof(
    fc.constantFrom(0, 45, 90),
    fc.integer({ min: 0, max: 359_999 }).map((n) => n / 1000),
  );
  const rotation = fc
    .tuple(degrees, degrees, degrees)
    .map(([x, y, z]) => (dim === 2 ? [0, 0, z] : [x, y, z]))
    .map((angles) => mat3.fromQuat(createMat3(), quat.fromEuler([0, 0, 0, 1], ...angles)));
  const pairs = fc.sample(fc.tuple(rotation, rotation), { seed: 4, numRuns: 100 });
  return [[createMat3(), createMat3()], ...pairs].map(([u, v]) => product(u, diagonal(sigma), transposed(v)));
}

function onTwin(matrices) {
  return matrices.map((f) => {
    const [u, b, stretch, sigma] = [createMat3(), createMat3(), createMat3(), new Float64Array(3)];
    svd(f, u, sigma);
    leftCauchyGreen(b, f);
    leftStretch(stretch, f, b, mat3.determinant(f));
    return { u, stretch, sigma };
  });
}

const ITEM_WORDS = 40;
/** The columns of a WGSL matrix are four words apart. */
const MATRIX_WORDS = [0, 1, 2, 4, 5, 6, 8, 9, 10];

async function onGpu(kernel, matrices) {
  const words = new Float32Array(ITEM_WORDS * matrices.length);
  matrices.forEach((f, item) => MATRIX_WORDS.forEach((word, at) => (words[ITEM_WORDS * item + word] = f[at])));
  const items = createStorage(device, 'items', words.byteLength);
  device.queue.writeBuffer(items, 0, words);
  submitPass(device, bindStage(kernel, { items }, Math.ceil(matrices.length / 64)).record);
  const found = new Float32Array(await readBuffer(device, items));
  return matrices.map((_, item) => {
    const pick = (first, offsets) => offsets.map((word) => found[ITEM_WORDS * item + first + word]);
    return { u: pick(12, MATRIX_WORDS), stretch: pick(24, MATRIX_WORDS), sigma: pick(36, [0, 1, 2]) };
  });
}

describe.each([2, 3])('%iD', async (dim) => {
  const kernel = await Kernel.create(device, {
    sources: {
      ...mathShaders,
      ...solidsShaders,
      'decompose.wgsl': readFileSync(new URL('decompose.wgsl', import.meta.url), 'utf8'),
    },
    root: 'decompose.wgsl',
    constants: { DIM: dim },
  });

  describe.each([
    ['the twin', onTwin, 1e-10],
    ['the GPU', (matrices) => onGpu(kernel, matrices), 1e-5],
  ])('on %s', (_, decompose, tolerance) => {
    test.each(Object.keys(SINGULAR_VALUES))('the SVD and the stretch of F with %s singular values', async (kind) => {
      for (const [x, y, z] of SINGULAR_VALUES[kind]) {
        const expected = [x, y, dim === 2 ? 1 : z];
        const size = Math.max(...expected.map(Math.abs));
        const matrices = matricesWith(dim, expected);
        (await decompose(matrices)).forEach(({ u, sigma, stretch }, at) => {
          const b = product(matrices[at], transposed(matrices[at]));
          const close = (what, ours, theirs, scale) =>
            expect(largestGap(ours, theirs), `${what} for ${expected}`).toBeLessThanOrEqual(tolerance * scale);
          close('Σ', ascending(sigma), ascending(expected), size);
          close('U Uᵀ', product(u, transposed(u)), createMat3(), 1);
          close('det U', [mat3.determinant(u)], [1], 1);
          close('U Σ² Uᵀ', product(u, diagonal(sigma), diagonal(sigma), transposed(u)), b, size ** 2);
          close('the stretch', stretch, product(u, diagonal(sigma), transposed(u)), size);
        });
      }
    });
  });
});
