// While it waits for the GPU, Dawn polls through the global `setImmediate` with no pause (its AsyncRunner.cpp).
// That takes a whole core from a software driver, so a short nap before each poll nearly halves the tests' time.
const NAP_MS = 0.4;
const neverSet = new Int32Array(new SharedArrayBuffer(4));

globalThis.setImmediate = new Proxy(setImmediate, {
  apply(schedule, self, args) {
    Atomics.wait(neverSet, 0, 0, NAP_MS);
    return Reflect.apply(schedule, self, args);
  },
});
