// While it waits for the GPU, Dawn polls through the global `setImmediate` with no pause (its AsyncRunner.cpp).
// A nap before each poll leaves that core to the software driver and the other workers. Waking up costs too, so the
// nap grows with the wait.
import { setImmediate } from 'node:timers';

const [SHORTEST_MS, LONGEST_MS, SHARE_OF_WAIT] = [0.4, 8, 0.1];
/** More than this between two polls was real work. */
const IDLE_MS = 0.3;

const neverSet = new Int32Array(new SharedArrayBuffer(4));
let [waitingSince, woken] = [0, 0];

// This file runs again for each test file of a worker, so it wraps the original.
globalThis.setImmediate = new Proxy(setImmediate, {
  apply(schedule, self, args) {
    const now = performance.now();
    if (now - woken > IDLE_MS) waitingSince = now;
    Atomics.wait(neverSet, 0, 0, Math.min(Math.max(SHARE_OF_WAIT * (now - waitingSince), SHORTEST_MS), LONGEST_MS));
    woken = performance.now();
    return Reflect.apply(schedule, self, args);
  },
});
