// Runs the cases, prints measured against expected as a Markdown table, and draws the plots.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { CpuSimulation, Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';
import { passes, type Rig } from './case.ts';
import { CASES } from './cases.ts';
import { drawPlot } from './plot.ts';
import { TABLE_HEAD, tableRow } from './report.ts';

function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const command = new Command('npm run validate --')
  .addArgument(new Argument('[cases...]', 'by default, all').choices(Object.keys(CASES)))
  .addOption(new Option('--backend <backend>').choices(['cpu', 'gpu']).default('cpu'))
  .addOption(new Option('--dim <dim>').choices(['2', '3']).default('2'))
  .option('--coarseness <factor>', 'multiplies each cell size', positive, 1)
  .option('--plots <folder>', 'where the plots go', 'out/validation')
  .parse();
const { backend, dim, coarseness, plots } = command.opts();

const device = backend === 'gpu' ? await openDevice() : undefined;
const rig: Rig = {
  open: (scene) => (device ? Simulation.create(device, scene) : CpuSimulation.create(scene)),
  dim: dim === '2' ? 2 : 3,
  coarseness,
};
await mkdir(plots, { recursive: true });
console.log(`${dim}D on ${device ? device.adapterInfo.device : 'the CPU twin'}\n\n${TABLE_HEAD}`);
let misses = 0;
for (const name of command.args.length > 0 ? command.args : Object.keys(CASES)) {
  try {
    const { checks, plot } = await CASES[name](rig);
    for (const check of checks) console.log(tableRow(name, check));
    misses += checks.filter((check) => !passes(check)).length;
    if (plot) await writeFile(join(plots, `${name}.svg`), drawPlot(plot));
  } catch (error) {
    console.log(`| ${name} | ${(error as Error).message} | | | | MISS |`);
    misses++;
  }
}
console.log(`\n${misses === 0 ? 'Every check passed' : `${misses} missed`}. The plots are in ${plots}.`);
if (misses > 0) process.exitCode = 1;
device?.destroy();
