// While a readback is pending, Dawn polls in every turn of the event loop, and each poll leaves an object with a
// finalizer. Unslowed, those stop the process for 0.1 s or more about once a second.
import { setImmediate } from 'node:timers';

const PAUSE_MILLISECONDS = 0.01;
const neverSet = new Int32Array(new SharedArrayBuffer(4));
let pending = 0;
let pausing = false;

function pause(): void {
  pausing = pending > 0;
  if (!pausing) return;
  // A timer cannot be shorter than a millisecond, which is a whole frame of a small scene.
  Atomics.wait(neverSet, 0, 0, PAUSE_MILLISECONDS);
  setImmediate(pause);
}

/** Pauses briefly in each turn of the event loop until `readback` has settled. */
export function pauseUntil(readback: Promise<unknown>): void {
  const end = (): void => void pending--;
  pending++;
  readback.then(end, end);
  if (!pausing) setImmediate(pause);
  pausing = true;
}
