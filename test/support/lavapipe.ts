// Most tests spend more on compiling shaders than on running them. Lavapipe compiles for narrow vectors in about half
// the time, and without LLVM's optimiser in under half of that. The primitives keep the usual width, since it is also
// the size of a subgroup.
import { join } from 'node:path';
import { expect } from 'vitest';
import { CACHE } from './fetching.ts';

const { env } = process;
env.GALLIVM_PERF ??= 'nopt';
if (!env.LP_NATIVE_VECTOR_WIDTH && !expect.getState().testPath?.includes('/primitives/')) {
  env.LP_NATIVE_VECTOR_WIDTH = '128';
  // Mesa's cache does not tell widths apart, and a shader of the wrong one crashes or draws nonsense.
  env.MESA_SHADER_CACHE_DIR = join(env.MESA_SHADER_CACHE_DIR ?? CACHE, 'narrow-shaders');
}
