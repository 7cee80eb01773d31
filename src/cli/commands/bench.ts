import { isSoftware } from '../../gpu/device.ts';
import { openDevice } from '../../node/device.ts';
import { adapterLabel, describeAdapter } from '../backend.ts';
import { EXIT } from '../exit.ts';
import { spawnSilt } from '../spawn.ts';

export const SUITES = ['engine', 'frames', 'scale', 'largest', 'primitives', 'surface', 'skin', 'questions'] as const;

export interface BenchOptions {
  adapter?: string;
}

export async function bench(suite: (typeof SUITES)[number], options: BenchOptions): Promise<number> {
  const device = await openDevice({ adapter: options.adapter });
  // Left to itself, a run would take the CPU backend rather than a software adapter.
  const backend = isSoftware(device) ? ['--backend', 'gpu'] : [];
  const adapter = options.adapter ? ['--adapter', options.adapter] : [];
  const silt = (args: string[]): Promise<void> => spawnSilt([...args, ...backend, ...adapter]);
  try {
    console.log(`On ${adapterLabel(describeAdapter(device.adapterInfo))}, ${device.adapterInfo.description}\n`);
    if (suite === 'frames') await (await import('../../bench/frames.ts')).benchFrames(device, silt);
    else if (suite === 'primitives') await (await import('../../bench/primitives.ts')).benchPrimitives(device);
    else if (suite === 'surface') await (await import('../../bench/surface.ts')).benchSurface(device);
    else if (suite === 'skin') await (await import('../../bench/skin.ts')).benchSkin(device);
    else if (suite === 'questions') await (await import('../../bench/questions.ts')).benchQuestions(device);
    else await (await import('../../bench/engine.ts')).benchEngine(device, suite, options);
    return EXIT.done;
  } finally {
    device.destroy();
  }
}
