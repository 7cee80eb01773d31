import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { parse } from 'node:path';
import { SiltError } from '../../errors.ts';
import { LOOPBACK, serveSite } from '../../node/viewer/server.ts';
import { viewerSite, writeSite } from '../../node/viewer/site.ts';
import type { Scene } from '../../scene/schema.ts';
import { sceneFromArguments, type SceneOptions } from '../arguments.ts';
import { EXIT } from '../exit.ts';

const FIRST_SCENE = 'dam-break';

export interface ViewOptions extends Pick<SceneOptions, 'set'> {
  port?: number;
  out?: string;
  overwrite?: boolean;
}

export async function view(source: string | undefined, options: ViewOptions): Promise<number> {
  const { port = 0, out, overwrite = false } = options;
  if (options.set && source === undefined) throw new SiltError('invalid-argument', '--set needs a scene to change.');
  source ??= FIRST_SCENE;
  const load = async (): Promise<Scene> => (await sceneFromArguments(source, options)).input;
  const { input, files } = await sceneFromArguments(source, options);
  const site = await viewerSite({ name: parse(source).name, description: input.description, load });
  if (out) {
    await writeSite(site, out, overwrite, files);
    console.log(`Wrote the viewer to ${out}. Browsers need it served over HTTPS, or from localhost.`);
    return EXIT.done;
  }
  const server = await serveSite(site, port);
  console.log(
    `Open http://${LOOPBACK}:${(server.address() as AddressInfo).port}/ in a browser. Ctrl-C stops the server.`,
  );
  await once(server, 'close');
  return EXIT.done;
}
