// While it waits for the GPU, Dawn polls through the global `setImmediate` with no pause (its AsyncRunner.cpp).
// A short nap before each poll leaves that core to the software driver and the other workers.
const NAP_MS = 0.4;
const neverSet = new Int32Array(new SharedArrayBuffer(4));

globalThis.setImmediate = new Proxy(setImmediate, {
  apply(schedule, self, args) {
    Atomics.wait(neverSet, 0, 0, NAP_MS);
    return Reflect.apply(schedule, self, args);
  },
});
