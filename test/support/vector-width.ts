// Lavapipe compiles a shader for narrow vectors in about half the time, and most tests spend more on that than on
// running it. The primitives keep the usual width, since it is also the size of a subgroup.
import { expect } from 'vitest';

if (!expect.getState().testPath?.includes('/primitives/')) process.env.LP_NATIVE_VECTOR_WIDTH ??= '128';
