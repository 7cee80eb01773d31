import { CpuSimulation } from '../../simulation/cpu.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { openBackend } from '../backend.ts';
import { compareParticles, type Difference } from '../compare.ts';
import { EXIT } from '../exit.ts';
import { lastFrameOf } from '../frames.ts';
import { count, printJson } from '../print.ts';
import { createStepper } from '../stepper.ts';

export interface VerifyOptions extends SceneOptions {
  adapter?: string;
  tolerance: number;
}

/** Short, because a splash is chaotic: rounding alone soon takes two correct runs apart. */
export const VERIFY_SECONDS = 0.2;

const HEADINGS = ['frame', 'RMS (cells)', 'most (cells)', 'RMS (m/s)', 'unmatched', 'attributes'];

function printRow(cells: (string | number)[]): void {
  console.log(cells.map((cell, column) => String(cell).padStart(HEADINGS[column].length)).join('  '));
}

export async function verify(source: string, options: VerifyOptions): Promise<number> {
  const scene = await sceneFromArguments(source, options);
  const duration = options.duration ?? Math.min(scene.duration, VERIFY_SECONDS);
  const gpu = await openBackend(scene, { backend: 'gpu', adapter: options.adapter });
  const frames: ({ frame: number } & Difference)[] = [];
  try {
    const both = [gpu.simulator, await CpuSimulation.create(scene.input)];
    // A scene that settles does so on each backend, to states that are only alike.
    await both[1].restart(await gpu.simulator.save());
    const steppers = await Promise.all(both.map((simulator) => createStepper(scene, simulator)));
    console.error(
      `Comparing ${count((await both[1].stats()).particles)} particles on ${gpu.description}, with the CPU twin.`,
    );
    if (!options.json) printRow(scene.attributes.length > 0 ? HEADINGS : HEADINGS.slice(0, -1));
    for (let frame = 0; frame <= lastFrameOf({ duration, fps: scene.fps }); frame++) {
      if (frame > 0) await Promise.all(steppers.map((stepper) => stepper.step(1 / scene.fps)));
      const [ours, twins] = await Promise.all(both.map((simulator) => simulator.read({ fields: ['attributes'] })));
      const difference = compareParticles(scene, ours, twins);
      frames.push({ frame, ...difference });
      const { rmsCells, maxCells, rmsSpeed, unmatched, rmsAttributes } = difference;
      const carried = rmsAttributes === undefined ? [] : [rmsAttributes.toExponential(1)];
      if (!options.json)
        printRow([frame, ...[rmsCells, maxCells, rmsSpeed].map((gap) => gap.toExponential(1)), unmatched, ...carried]);
    }
  } finally {
    gpu.close();
  }

  const { tolerance } = options;
  const parted = frames.find(
    ({ rmsCells, rmsAttributes = 0, unmatched }) => !(Math.max(rmsCells, rmsAttributes) <= tolerance) || unmatched > 0,
  );
  if (options.json) printJson({ status: parted ? 'failed' : 'done', adapter: gpu.adapter, tolerance, frames });
  else if (!parted) console.log(`The backends agree within ${tolerance} cells.`);
  else if (parted.unmatched > 0)
    console.log(`From frame ${parted.frame}, the backends do not have the same particles.`);
  else if (parted.rmsCells <= tolerance)
    console.log(`From frame ${parted.frame}, an attribute differs by more than ${tolerance} of its range.`);
  else console.log(`From frame ${parted.frame}, the backends differ by more than ${tolerance} cells.`);
  return parted ? EXIT.failed : EXIT.done;
}
