// Matrices of known singular values, and a way to run a shader on each.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { mat3, quat } from 'gl-matrix';
import { materialsShaders } from '../../src/generated/materials.ts';
import { mathShaders } from '../../src/generated/math.ts';
import { solidsShaders } from '../../src/generated/solids.ts';
import { createStorage, readBuffer } from '../../src/gpu/buffers.ts';
import { bindStage } from '../../src/gpu/dispatch.ts';
import { Kernel } from '../../src/gpu/kernel.ts';
import { submitPass } from '../../src/gpu/submit.ts';
import { createMat3 } from '../../src/math/vectors.ts';

export const product = (...matrices) => matrices.reduce((a, b) => mat3.multiply(createMat3(), a, b));
export const transposed = (matrix) => mat3.transpose(createMat3(), matrix);
export const diagonal = ([x, y, z]) => [x, 0, 0, 0, y, 0, 0, 0, z];

/** F = U Σ Vᵀ, with rotations that lie along the axes, half way between them, and at random. */
export function matricesWith(dim, sigma) {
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

/** The columns of a WGSL matrix are four words apart. */
const MATRIX_WORDS = [0, 1, 2, 4, 5, 6, 8, 9, 10];

/** The shader's items are a matrix and then its results. `widths` names those, with 9 for a matrix or 3 for a vector. */
export async function matrixShader(device, url, constants, widths) {
  const sources = { ...mathShaders, ...materialsShaders, ...solidsShaders, 'root.wgsl': readFileSync(url, 'utf8') };
  const kernel = await Kernel.create(device, { sources, root: 'root.wgsl', constants });
  let stride = 12;
  const results = Object.entries(widths).map(([name, width]) => {
    const offsets = MATRIX_WORDS.slice(0, width).map((word) => stride + word);
    stride += (4 * width) / 3;
    return [name, offsets];
  });
  return async (matrices) => {
    const words = new Float32Array(stride * matrices.length);
    matrices.forEach((f, item) => MATRIX_WORDS.forEach((word, at) => (words[stride * item + word] = f[at])));
    const items = createStorage(device, 'items', words.byteLength);
    device.queue.writeBuffer(items, 0, words);
    submitPass(device, bindStage(kernel, { items }, Math.ceil(matrices.length / 64)).record);
    const found = new Float32Array(await readBuffer(device, items));
    return matrices.map((_, item) =>
      Object.fromEntries(results.map(([name, offsets]) => [name, offsets.map((word) => found[stride * item + word])])),
    );
  };
}
