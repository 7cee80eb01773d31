import { constants } from 'node:os';
import { join, parse } from 'node:path';
import { utf8 } from '../../io/write/frame.ts';
import { writeWhole } from '../../node/files.ts';
import { earlierRunIn, prepareFolder } from '../../node/output/folder.ts';
import { VERSION } from '../../node/package.ts';
import type { ResolvedScene } from '../../scene/resolve.ts';
import type { Simulator, Stats } from '../../scene/simulator.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { openBackend, type Backend, type BackendOptions } from '../backend.ts';
import { EXIT, failureOf, REPORT_VERSION, type Failure } from '../exit.ts';
import { lastFrameOf } from '../frames.ts';
import { count, printJson, rounded } from '../print.ts';
import { startProgress } from '../progress.ts';
import { allFinished, Recorder, type OutputOptions } from '../recorder.ts';
import { spelledOut, warningCounts, warningsIn } from '../report.ts';

export interface RunOptions extends SceneOptions, BackendOptions, OutputOptions {
  out?: string;
  overwrite?: boolean;
  strict?: boolean;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** How far a run has come, and why it ended early if it did. */
interface Outcome {
  /** The last frame that is fully written. */
  frame: number;
  stats: Stats;
  signal?: (typeof STOP_SIGNALS)[number];
  error?: Failure;
}

/** The first signal lets the frame finish and the files close. A second one ends the process at once. */
function stopOnSignal(outcome: Outcome): () => void {
  const release = (): void => STOP_SIGNALS.forEach((signal) => process.off(signal, stop));
  const stop = (signal: Outcome['signal']): void => {
    outcome.signal = signal;
    release();
  };
  STOP_SIGNALS.forEach((signal) => process.on(signal, stop));
  return release;
}

async function recordFrames(
  scene: ResolvedScene,
  simulator: Simulator,
  recorder: Recorder,
  outcome: Outcome,
  strict = false,
): Promise<void> {
  const lastFrame = lastFrameOf(scene);
  const progress = startProgress(lastFrame);
  try {
    for (let frame = 0, more = true; more; frame++) {
      const capture = await recorder.capture(simulator, frame);
      const spoiled = strict ? warningsIn(capture.stats).find(({ spoils }) => spoils) : undefined;
      if (spoiled) outcome.error = { code: 'strict', message: `--strict: by frame ${frame}, ${spoiled.message}` };
      more = frame < lastFrame && !spoiled && !outcome.signal;
      // The next frame is simulated while this one is drawn and written. At most two are ever in memory.
      await allFinished([
        more ? simulator.step(1 / scene.fps) : undefined,
        recorder.write(capture).then(() => void Object.assign(outcome, { frame, stats: capture.stats })),
      ]);
      progress.update(frame);
    }
  } finally {
    progress.stop();
  }
}

function statusOf({ error, frame }: Outcome, scene: ResolvedScene): 'done' | 'failed' | 'interrupted' {
  if (error) return 'failed';
  return frame < lastFrameOf(scene) ? 'interrupted' : 'done';
}

async function recordRun(
  scene: ResolvedScene,
  backend: Backend,
  recorder: Recorder,
  out: string,
  options: RunOptions,
): Promise<number> {
  const started = performance.now();
  const outcome: Outcome = { frame: -1, stats: await backend.simulator.stats() };
  const fail = (error: unknown): void => void (outcome.error ??= failureOf(error));
  console.error(`Simulating ${count(outcome.stats.particles)} particles on ${backend.description}.`);

  const release = stopOnSignal(outcome);
  await recordFrames(scene, backend.simulator, recorder, outcome, options.strict).catch(fail);
  await recorder.close().catch(fail);
  const wallSeconds = rounded((performance.now() - started) / 1000);
  const report = (): object => ({
    version: REPORT_VERSION,
    silt: VERSION,
    status: statusOf(outcome, scene),
    error: outcome.error,
    out,
    backend: backend.kind,
    adapter: backend.adapter,
    frames: outcome.frame + 1,
    wallSeconds,
    stats: outcome.stats,
    warnings: warningCounts(outcome.stats),
    scene: spelledOut(scene),
  });
  await writeWhole(join(out, 'run.json'), [utf8(JSON.stringify(report(), null, 2) + '\n')]).catch(fail);
  release();

  for (const { message } of warningsIn(outcome.stats)) console.error(`warning: ${message}`);
  if (outcome.error) console.error(`error: ${outcome.error.message}`);
  const status = statusOf(outcome, scene);
  if (options.json) printJson(report());
  else {
    const animations = (options.format ?? ['gif']).filter((format) => format === 'gif' || format === 'mp4');
    const results = animations.map((format) => join(out, `animation.${format}`)).join(' and ') || out;
    const simulated = `${rounded(outcome.stats.time)} s simulated in ${wallSeconds} s`;
    if (status !== 'failed') console.log(`${status === 'done' ? 'Done' : 'Stopped'}: ${simulated}. See ${results}`);
  }
  return status === 'interrupted' ? 128 + constants.signals[outcome.signal!] : EXIT[status];
}

export async function run(source: string, options: RunOptions): Promise<number> {
  const scene = await sceneFromArguments(source, options);
  const { out = join('out', parse(source).name), overwrite = false } = options;
  const recorder = new Recorder(scene, out, options);
  await earlierRunIn(out, overwrite);
  const backend = await openBackend(scene.input, options);
  try {
    // Only now, so that a run that cannot start leaves the earlier one as it was.
    await prepareFolder(out, overwrite);
    return await recordRun(scene, backend, recorder, out, options);
  } finally {
    backend.close();
  }
}
