import { join } from 'node:path';
import { loadScene, shippedScenes } from '../../node/load-scene.ts';
import { SIMS_FOLDER } from '../../node/package.ts';
import { EXIT } from '../exit.ts';
import { printRows } from '../print.ts';

export async function list(): Promise<number> {
  const rows = (await shippedScenes()).map(async (name): Promise<[string, string]> => {
    const { dim, description = '' } = await loadScene(join(SIMS_FOLDER, `${name}.json`));
    return [name, `${dim}D  ${description}`];
  });
  printRows(await Promise.all(rows));
  return EXIT.done;
}
