import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { AddressInfo } from 'node:net';
import { parse } from 'node:path';
import { SiltError } from '../../errors.ts';
import { LOOPBACK, serveSite } from '../../node/viewer/server.ts';
import { viewerSite, writeSite } from '../../node/viewer/site.ts';
import { refusedSource, sourceOf, type SceneSource } from '../../node/viewer/source.ts';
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
  const { input, files } = await sceneFromArguments(source, options);
  const watched = new Set(files);
  const load = (): Promise<SceneSource> =>
    sceneFromArguments(source, options).then(
      (scene) => {
        for (const file of scene.files) watched.add(file);
        return sourceOf(scene, !out && !options.set);
      },
      (error) => refusedSource(files[0], error),
    );
  const savedAt = (file: string): Promise<number> =>
    stat(file).then(
      ({ mtimeMs }) => mtimeMs,
      () => 0,
    );
  const stamp = async (): Promise<number> => Math.max(...(await Promise.all(Array.from(watched, savedAt))));
  const site = await viewerSite({
    name: parse(source).name,
    description: input.description,
    load,
    ...(!out && { stamp }),
  });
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
