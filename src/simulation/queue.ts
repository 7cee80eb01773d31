/**
 * Starts calls in the order in which they were made. A call starts at once unless it must wait, so that it keeps its
 * place among frames that are recorded into callers' passes.
 */
export class CallQueue {
  private readonly waiting: ((hurried: boolean) => void)[] = [];
  /** Calls under way that later ones must wait for. */
  private blocking = 0;

  /** `start` must not throw: there may be no caller left to catch it. */
  add(start: (hurried: boolean) => void): void {
    if (this.blocking === 0 && this.waiting.length === 0) start(false);
    else this.waiting.push(start);
  }

  /** Makes the calls after the present one wait until `work` is over. */
  holdUntil(work: Promise<unknown>): void {
    const release = (): void => {
      this.blocking--;
      while (this.blocking === 0 && this.waiting.length > 0) this.waiting.shift()!(false);
    };
    this.blocking++;
    work.then(release, release);
  }

  /** Starts every waiting call now, for a call that must follow them and cannot wait. */
  hurry(): void {
    for (const start of this.waiting.splice(0)) start(true);
  }
}
