import { describe, expect, test } from 'vitest';
import { floats } from '../../src/gpu/constants.ts';
import { LEAST_STRETCH } from '../../src/materials/elasticity.ts';
import { fromPrincipal, svd } from '../../src/math/svd.ts';
import { createMat3 } from '../../src/math/vectors.ts';
import { matricesWith, matrixShader } from '../math/matrices.ts';
import { largestGap } from '../solver/scenes.ts';
import { testDevice } from '../support/device.ts';

const device = await testDevice();

/** The shader's series serve up to a shear strain of about 0.11, and down to a volume of 0.1. */
const STRETCHES = {
  small: [
    [1, 1, 1],
    [1 + 1e-5, 1 - 2e-5, 1],
    [0.99, 1.02, 1.001],
    [0.9, 0.9, 0.9],
    [0.93, 0.97, 0.95],
  ],
  'near the limits of the series': [
    ...[0.1, 0.105, 0.11, 0.115].map((strain) => [Math.exp(strain), Math.exp(-strain), 1]),
    ...[0.8, 0.81, 0.82, 1.19, 1.2, 1.21].map((stretch) => [stretch, 1, 1]),
    [0.46, 0.47, 0.46],
    [0.47, 0.47, 0.46],
    [3, 3, 3],
  ],
  large: [
    [0.5, 2, 1.3],
    [0.2, 3, 1],
    [0.3, 0.3, 0.3],
  ],
  'crushed or inverted': [
    [0.01, 1, 1],
    [0, 0, 0],
    [-0.99, 1, 1.01],
  ],
};

/** A function of the principal stretches, along their axes and in float64. */
function exactly(f, ofStretch) {
  const [u, result, sigma] = [createMat3(), createMat3(), new Float64Array(3)];
  svd(Float64Array.from(f, Math.fround), u, sigma);
  fromPrincipal(
    result,
    u,
    sigma.map((stretch) => ofStretch(Math.max(stretch, LEAST_STRETCH))),
  );
  return result;
}

const matricesOf = (dim, kind) => STRETCHES[kind].flatMap(([x, y, z]) => matricesWith(dim, [x, y, dim === 2 ? 1 : z]));

describe.each([2, 3])('%iD', async (dim) => {
  const url = new URL('hencky.wgsl', import.meta.url);
  const shader = (ROUNDS) =>
    matrixShader(device, url, { DIM: dim, ROUNDS, ...floats({ LEAST_STRETCH }) }, { strain: 9, rebuilt: 9 });
  const [once, often] = [await shader(1), await shader(1000)];

  test.each([
    ['small', 3e-7],
    ['near the limits of the series', 2e-6],
    ['large', 1e-5],
    ['crushed or inverted', 1e-4],
  ])('the GPU finds a strain that is %s, and the stretch from that', async (kind, tolerance) => {
    const matrices = matricesOf(dim, kind);
    (await once(matrices)).forEach(({ strain, rebuilt }, at) => {
      expect(largestGap(strain, exactly(matrices[at], Math.log))).toBeLessThan(tolerance);
      expect(largestGap(rebuilt, exactly(matrices[at], Number))).toBeLessThan(tolerance);
    });
  });

  test('rounding does not add up to a strain over 1,000 substeps', async () => {
    const matrices = matricesOf(dim, 'small');
    const gaps = (await often(matrices)).map(({ strain }, at) => largestGap(strain, exactly(matrices[at], Math.log)));
    expect(Math.max(...gaps)).toBeLessThan(1e-5);
  });
});
