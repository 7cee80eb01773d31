import type { ColliderState } from '../../simulation/simulator.ts';

interface Reading {
  arrived: Promise<unknown>;
  states?: ColliderState[];
}

export interface SavedReadings {
  /** Of all that there have been. */
  count: number;
  unread: ColliderState[][];
}

/** The readings of the last steps, oldest first. Each is used a fixed number of steps on, however soon it arrives. */
export class Readings {
  private readonly queue: Reading[];
  /** Whether all are sure to have arrived. Chance must not decide what works. */
  flushed = true;

  count: number;

  constructor({ count, unread }: SavedReadings = { count: 0, unread: [] }) {
    this.count = count;
    this.queue = unread.map((states) => ({ arrived: Promise.resolve(), states }));
  }

  get length(): number {
    return this.queue.length;
  }

  /** Only once they are flushed. */
  get saved(): SavedReadings {
    return { count: this.count, unread: this.queue.map(({ states }) => states!) };
  }

  add(read: Promise<ColliderState[]>): void {
    const reading: Reading = { arrived: read.then((states) => (reading.states = states)) };
    // A failure is thrown where the reading is waited for, if it ever is.
    reading.arrived.catch(() => {});
    this.queue.push(reading);
    this.count++;
    this.flushed = false;
  }

  async take(): Promise<ColliderState[]> {
    await this.queue[0].arrived;
    return this.queue.shift()!.states!;
  }

  async flush(): Promise<void> {
    await Promise.all(this.queue.map(({ arrived }) => arrived));
    this.flushed = true;
  }
}
