/** Hears what happens while a simulation is made. The command line has its own; other callers get this one. */
export interface Observer {
  warn(message: string): void;
  /** `share` of this round of settling is done. */
  settling?(round: number, share: number): void;
}

export const CONSOLE: Observer = { warn: (message) => console.error(`warning: ${message}`) };
