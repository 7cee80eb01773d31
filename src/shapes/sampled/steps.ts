/** Long work, which yields wherever it can be paused. */
export type Steps<Result = void> = Generator<void, Result, void>;

const SLICE_MILLISECONDS = 4;

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** Lets the event loop turn between short slices of the work. */
export async function finishInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve));
    for (const end = performance.now() + SLICE_MILLISECONDS; performance.now() < end;) {
      const { done, value } = steps.next();
      if (done) return value;
    }
  }
}

/** Visits the whole numbers below `count`, and pauses after each `stride` of them. */
export function* inSteps(count: number, stride: number, visit: (at: number) => void): Steps {
  for (let at = 0; at < count;) {
    for (const end = Math.min(at + stride, count); at < end; at++) visit(at);
    yield;
  }
}
