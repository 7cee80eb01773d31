import { Argument, Command, CommanderError, Option } from 'commander';
import { FIELD_NAMES } from '../mpm/attributes.ts';
import { WRITERS } from '../node/output/writers.ts';
import { VERSION } from '../node/package.ts';
import { bench, SUITES } from './commands/bench.ts';
import { check } from './commands/check.ts';
import { info } from './commands/info.ts';
import { list } from './commands/list.ts';
import { run } from './commands/run.ts';
import { verify, VERIFY_SECONDS } from './commands/verify.ts';
import { view } from './commands/view.ts';
import { EXIT, exitCodeOf, failureOf } from './exit.ts';
import { DEFAULT_OUTPUT } from './output.ts';
import { folderName, listOf, nameList, nonNegative, numberFrom, numberList, wholeNumber } from './parsers.ts';
import { printJson } from './print.ts';

const FORMATS = [...Object.keys(WRITERS), 'none'];
const FIELDS = Object.values(FIELD_NAMES);
const CHECKPOINT_SECONDS = 120;

const adapterOption = (): Option =>
  new Option('--adapter <name>', 'use the adapter with this in its name; see silt info');

const setOption = (): Option =>
  new Option('--set <path=value>', 'change the scene, as in materials.water.viscosity=0.5; repeatable').argParser(
    (text, earlier: string[] = []) => [...earlier, text],
  );

function createProgram(setExitCode: (code: number) => void): Command {
  const program = new Command('silt')
    .description('Particle simulation with MLS-MPM on WebGPU.')
    .version(VERSION)
    .exitOverride();
  const action =
    <Args extends unknown[]>(command: (...args: Args) => Promise<number>) =>
    async (...args: Args): Promise<void> =>
      setExitCode(await command(...args));
  const sceneCommand = (name: string, description: string, defaultDuration = "the scene's"): Command =>
    program
      .command(name)
      .description(description)
      .argument('<scene>', 'a scene file, or a name from silt list')
      .addOption(setOption())
      .option('--duration <seconds>', `time to simulate (default: ${defaultDuration})`, nonNegative)
      .option('--json', 'print the result as one JSON object');

  sceneCommand('run', 'simulate a scene and write its frames')
    .option('--out <folder>', 'where to write (default: out/SCENE)', folderName)
    .option('--overwrite', "replace an earlier run's files in that folder")
    .addOption(new Option('--resume', "go on from that folder's checkpoint, if it has one").conflicts('overwrite'))
    .option('--checkpoint-every <seconds>', 'wall time between checkpoints', nonNegative, CHECKPOINT_SECONDS)
    .option('--no-checkpoint', 'write no checkpoint')
    .option('--format <list>', `of ${FORMATS.join(', ')} (default: ${DEFAULT_OUTPUT.format})`, listOf(FORMATS))
    .option(
      '--fields <list>',
      `to write beside id and position, of ${FIELDS.slice(2).join(', ')}, attributes, or one attribute's name; a scene's attributes join the default (default: ${DEFAULT_OUTPUT.fields})`,
      nameList,
    )
    .option('--surface', "also write each material's surface, and the skins of mesh bodies")
    .option('--surface-materials <list>', 'the materials that get a surface (default: all)', nameList)
    .option('--surface-resolution <number>', 'voxels to a particle spacing (default: 1)', numberFrom(0.25, 2))
    .option('--surface-smoothing <number>', 'from 0 to 2 (default: 1, or 0 for a solid)', numberFrom(0, 2))
    .option('--no-particles', 'with --surface, write no particles')
    .option('--every <n>', 'write every n-th frame', wholeNumber(1, 1_000_000))
    .option('--size <pixels>', `the longer side of pictures (default: ${DEFAULT_OUTPUT.size})`, wholeNumber(16, 4096))
    .option(
      '--color <field>',
      'colour pictures by a field, such as speed, pressure or plasticStrain, with a colour bar',
    )
    .option('--range <low,high>', 'the ends of that bar, in SI units (default: they grow with the values)', numberList)
    .option('--view <corners>', 'the box that pictures show, as X0,Y0[,Z0],X1,Y1[,Z1] in metres', numberList)
    .addOption(
      new Option('--backend <name>', 'auto takes a hardware GPU, else the CPU')
        .choices(['auto', 'gpu', 'cpu'])
        .default('auto'),
    )
    .addOption(adapterOption())
    .option('--strict', 'fail at the first warning that affects the result, such as a lost particle')
    .action(action(run));

  sceneCommand('check', 'check a scene and print what it will cost, without running it').action(action(check));

  sceneCommand('verify', 'run a scene on the GPU and on its CPU twin, and compare them', `at most ${VERIFY_SECONDS}`)
    .option('--tolerance <cells>', 'the RMS distance allowed between a particle and its twin', nonNegative, 0.05)
    .addOption(adapterOption())
    .action(action(verify));

  program
    .command('view')
    .description('watch and stir scenes in a browser')
    .argument('[scene]', 'a scene file, or a name from silt list')
    .addOption(setOption())
    .option('--port <number>', 'on 127.0.0.1 (default: any that is free)', wholeNumber(1, 65_535))
    .addOption(
      new Option('--out <folder>', 'write the page there as a static site, and exit')
        .argParser(folderName)
        .conflicts('port'),
    )
    .option('--overwrite', "replace an earlier site's files in that folder")
    .action(action(view));

  program.command('list').description('list the shipped scenes').action(action(list));

  program
    .command('info')
    .description('show what Silt finds on this machine')
    .addOption(adapterOption())
    .action(action(info));

  program
    .command('bench')
    .description('measure this GPU')
    .addArgument(new Argument('[suite]', 'what to measure').choices(SUITES).default('engine'))
    .addOption(adapterOption())
    .action(action(bench));

  return program;
}

/** Runs the command line and gives its exit code. */
export async function silt(args: string[]): Promise<number> {
  let exitCode = EXIT.done;
  try {
    await createProgram((code) => (exitCode = code)).parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (thrown) {
    // Commander has already printed its own errors, and throws after --help too.
    const fromCommander = thrown instanceof CommanderError;
    if (fromCommander && thrown.exitCode === 0) return EXIT.done;
    const error = fromCommander
      ? ({ code: 'invalid-argument', message: thrown.message.replace(/^error: /, '') } as const)
      : failureOf(thrown);
    if (!fromCommander) console.error(`error: ${error.message}`);
    if (args.includes('--json')) printJson({ status: 'failed', error });
    return exitCodeOf(error);
  }
}
