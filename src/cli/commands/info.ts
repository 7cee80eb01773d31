import { SiltError } from '../../errors.ts';
import { adapterNames, openAdapter } from '../../node/device.ts';
import { hasFfmpeg } from '../../node/output/mp4.ts';
import { SIMS_FOLDER, VERSION } from '../../node/package.ts';
import { adapterLabel, describeAdapter } from '../backend.ts';
import { EXIT } from '../exit.ts';
import { byteSize, printRows } from '../print.ts';

async function adapterRows(name?: string): Promise<[string, string][]> {
  try {
    const { info, features, limits } = await openAdapter({ adapter: name });
    const adapter = describeAdapter(info);
    const subgroupSizes = [...new Set([info.subgroupMinSize, info.subgroupMaxSize])].join(' to ');
    return [
      ['adapter', adapterLabel(adapter)],
      ['driver', adapter.driver],
      ['subgroups', features.has('subgroups') ? subgroupSizes : 'no'],
      ['timestamps', features.has('timestamp-query') ? 'yes' : 'no'],
      ['largest binding', byteSize(limits.maxStorageBufferBindingSize)],
      ...(await adapterNames()).map((known, index): [string, string] => [index ? '' : 'for --adapter', known]),
      ['auto backend', adapter.software && !name && !process.env.SILT_ADAPTER ? 'cpu' : 'gpu'],
    ];
  } catch (error) {
    if (!(error instanceof SiltError && error.code === 'no-adapter')) throw error;
    return [
      ['auto backend', 'cpu'],
      ['adapter', error.message],
    ];
  }
}

export async function info({ adapter }: { adapter?: string }): Promise<number> {
  printRows([
    ['silt', VERSION],
    ['node', `${process.versions.node} on ${process.platform} ${process.arch}`],
    ['shipped scenes', SIMS_FOLDER],
    ['ffmpeg', hasFfmpeg() ? 'yes' : 'no, so no MP4'],
    ...(await adapterRows(adapter)),
  ]);
  return EXIT.done;
}
