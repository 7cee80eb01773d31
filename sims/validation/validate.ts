// Runs the cases, each in a process of its own, prints measured against expected, and draws the plots.
import { fork } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';
import type { Outcome, Rig } from './case.ts';
import { CASES, CASES_BY_SOLVER, ONLY_IN_3D } from './cases.ts';
import { drawPlot } from './plot.ts';
import { missesOf, table, type Result } from './report.ts';

type Job = Pick<Result, 'name' | 'dim'>;

const WORKER = '--worker';

function positive(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const command = new Command('npm run validate --')
  .addArgument(new Argument('[cases...]', 'by default, all').choices(Object.keys(CASES)))
  .addOption(new Option('--backend <backend>').choices(['cpu', 'gpu']).default('cpu'))
  .addOption(new Option('--solver <solver>').choices(Object.keys(CASES_BY_SOLVER)).default('explicit'))
  .addOption(new Option('--dim <dim>').choices(['2', '3', 'both']).default('2'))
  .option('--coarseness <factor>', 'multiplies each cell size', positive, 1)
  .option('--jobs <count>', 'cases that run at once', positive, availableParallelism())
  .option('--out <folder>', 'where the table and the plots go', 'out/validation')
  .addOption(new Option(WORKER).hideHelp())
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const options = command.opts();

async function measure({ name, dim }: Job): Promise<Outcome> {
  const device = options.backend === 'gpu' ? await openDevice() : undefined;
  const open: Rig['open'] = (scene) => (device ? Simulation.create(device, scene) : CpuSimulation.create(scene));
  const { backend, solver, coarseness } = options;
  return CASES[name]({ open, backend, solver, dim, coarseness }).finally(() => device?.destroy());
}

function inWorker(job: Job): Promise<Result> {
  const worker = fork(process.argv[1], [WORKER, ...process.argv.slice(2)], { serialization: 'advanced' });
  worker.send(job);
  return new Promise((resolve) => {
    worker.once('message', (outcome: Outcome) => resolve({ ...job, ...outcome }));
    worker.once('close', (code, signal) => resolve({ ...job, checks: [], error: `It ended with ${signal ?? code}.` }));
  });
}

/** After each case, so that a run that is stopped keeps what it has measured. */
function save(results: readonly Result[], { name, dim, plot }: Result): void {
  writeFileSync(join(options.out, 'results.md'), table(results));
  if (plot) writeFileSync(join(options.out, `${name}-${dim}d.svg`), drawPlot(plot));
}

async function runAll(jobs: readonly Job[]): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = jobs.entries();
  const lane = async (): Promise<void> => {
    for (const [at, job] of waiting) {
      const started = performance.now();
      results[at] = await inWorker(job);
      save(results.filter(Boolean), results[at]);
      const seconds = Math.round((performance.now() - started) / 1000);
      console.error(`${job.name}, ${job.dim}D: ${missesOf(results[at]) > 0 ? 'MISS' : 'pass'} in ${seconds} s`);
    }
  };
  await Promise.all(Array.from({ length: Math.ceil(Math.min(options.jobs, jobs.length)) }, lane));
  return results;
}

async function validate(): Promise<void> {
  const { out, dim } = options;
  const possible = CASES_BY_SOLVER[options.solver as keyof typeof CASES_BY_SOLVER];
  const names = new Set(command.args.length > 0 ? command.args : possible);
  const foreign = command.args.find((name) => !possible.includes(name));
  if (foreign) command.error(`error: ${foreign} does not run on the ${options.solver} solver; change --solver`);
  const dims = ([2, 3] as const).filter((each) => dim === 'both' || dim === String(each));
  const flat = command.args.find((name) => ONLY_IN_3D.includes(name) && !dims.includes(3));
  if (flat) command.error(`error: ${flat} runs only in 3D; add --dim 3`);
  mkdirSync(out, { recursive: true });
  const jobs = [...names].flatMap((name) => dims.map((dim) => ({ name, dim })));
  const results = await runAll(jobs.filter(({ name, dim }) => dim === 3 || !ONLY_IN_3D.includes(name)));
  const misses = results.reduce((count, result) => count + missesOf(result), 0);
  console.log(
    `${table(results)}\n${misses === 0 ? 'Every check passed' : `${misses} missed`}. The plots are in ${out}.`,
  );
  if (misses > 0) process.exitCode = 1;
}

if (options.worker) {
  process.once('message', async (job: Job) => {
    const outcome = await measure(job).catch((error: Error) => ({ checks: [], error: error.message }));
    process.send!(outcome, () => process.exit());
  });
} else await validate();
