import progress from 'cli-progress';

const LOG_INTERVAL_MS = 10_000;

/** A bar on standard error; where that is not a terminal, a line now and then. */
export function startProgress(firstFrame: number, lastFrame: number): progress.SingleBar {
  const bar = new progress.SingleBar(
    {
      format: '{bar} {percentage}%  frame {value}/{total}  {duration_formatted} gone, {eta_formatted} left',
      barsize: 30,
      noTTYOutput: true,
      notTTYSchedule: LOG_INTERVAL_MS,
      // Cutting the line leaves the terminal's own settings alone, however the process ends.
      linewrap: true,
    },
    progress.Presets.shades_classic,
  );
  bar.start(Math.max(lastFrame, 1), firstFrame);
  return bar;
}
