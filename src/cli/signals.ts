const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm or `timeout`. */
const ECHO_MS = 1000;

/** Notes Ctrl-C or SIGTERM, so that a run can end in good order. A second Ctrl-C ends the process at once. */
export class StopRequest {
  signal: (typeof STOP_SIGNALS)[number] | undefined;

  constructor() {
    for (const signal of STOP_SIGNALS) process.on(signal, this.note);
  }

  release(): void {
    for (const signal of STOP_SIGNALS) process.off(signal, this.note);
  }

  private readonly note = (signal: StopRequest['signal']): void => {
    if (this.signal) return;
    this.signal = signal;
    console.error('\nStopping after this frame. Ctrl-C again ends the run at once.');
    setTimeout(() => process.off('SIGINT', this.note), ECHO_MS).unref();
  };
}
