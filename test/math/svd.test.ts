import { mat3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { leftCauchyGreen, leftStretch } from '../../src/math/stretch.ts';
import { svd } from '../../src/math/svd.ts';
import { createMat3 } from '../../src/math/vectors.ts';
import { largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';
import { diagonal, matricesWith, matrixShader, product, transposed } from './matrices.ts';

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

const ascending = (values) => Array.from(values).sort((a, b) => a - b);

function onTwin(matrices) {
  return matrices.map((f) => {
    const [u, b, stretch, sigma] = [createMat3(), createMat3(), createMat3(), new Float64Array(3)];
    svd(f, u, sigma);
    leftCauchyGreen(b, f);
    leftStretch(stretch, f, b, mat3.determinant(f));
    return { u, stretch, sigma };
  });
}

describe.each([2, 3])('%iD', async (dim) => {
  const shader = new URL('decompose.wgsl', import.meta.url);
  const onGpu = await matrixShader(device, shader, { DIM: dim }, { u: 9, stretch: 9, sigma: 3 });

  describe.each([
    ['the twin', onTwin, 1e-10],
    ['the GPU', onGpu, 1e-5],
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
