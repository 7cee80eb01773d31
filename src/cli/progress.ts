import progress from 'cli-progress';
import { CONSOLE, type Observer } from '../simulation/observer.ts';

const LOG_INTERVAL_MS = 10_000;

/** Such as "1:02:03" or "2:03". */
export function clockTime(seconds: number): string {
  const whole = Math.round(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0);
  return parts.map((part, at) => String(part).padStart(at > 0 ? 2 : 1, '0')).join(':');
}

/** A bar on standard error; where that is not a terminal, a line now and then. */
function createBar(format: string | progress.GenericFormatter): progress.SingleBar {
  // Cutting the line leaves the terminal's own settings alone, however the process ends.
  const options = { format, barsize: 30, noTTYOutput: true, notTTYSchedule: LOG_INTERVAL_MS, linewrap: true };
  return new progress.SingleBar(options, progress.Presets.shades_classic);
}

/** Makes a simulation, with a bar for as long as it settles, and its warnings after that. */
export async function showingProgress<T>(create: (observer: Observer) => Promise<T>): Promise<T> {
  const bar = createBar('{bar} {percentage}%  settling, round {round}');
  const warnings: string[] = [];
  try {
    return await create({
      warn: (message) => warnings.push(message),
      settling: (round, share) => (bar.isActive ? bar.update(share, { round }) : bar.start(1, share, { round })),
    });
  } finally {
    bar.stop();
    warnings.forEach(CONSOLE.warn);
  }
}

export function startProgress(firstFrame: number, lastFrame: number): progress.SingleBar {
  const format: progress.GenericFormatter = (options, { progress: share, value, startTime }) => {
    const gone = (Date.now() - startTime) / 1000;
    const left = value > firstFrame ? `, ${clockTime((gone * (lastFrame - value)) / (value - firstFrame))} left` : '';
    const bar = progress.Format.BarFormat(share, options);
    return `${bar} ${Math.floor(100 * share)}%  frame ${value}/${lastFrame}  ${clockTime(gone)} gone${left}`;
  };
  const bar = createBar(format);
  bar.start(lastFrame, firstFrame);
  return bar;
}
