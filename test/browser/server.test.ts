import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveSite } from '../../src/node/viewer/server.ts';
import { app, POND, siltView, writeScene } from './command.ts';

/** Unlike `fetch`, this sends a path and a host just as they are written. */
async function ask(url: string, path: string, options: RequestOptions = {}) {
  const [response] = (await once(request(url, { path, ...options }).end(), 'response')) as [IncomingMessage];
  return { status: response.statusCode, body: Buffer.concat(await response.toArray()).toString() };
}

test('the server listens on loopback only', async () => {
  const server = await serveSite(new Map(), 0);
  expect(server.address()).toMatchObject({ address: '127.0.0.1' });
  server.close();
});

test('it serves the page and the scene with the files that it names, and nothing else', async () => {
  writeFileSync(join(app, 'private.txt'), 'private');
  writeFileSync(join(app, 'ramp.obj'), 'v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n');
  const scene = { dim: 3, cellSize: 0.1, colliders: [{ shape: { type: 'mesh', file: 'ramp.obj' } }] };
  const { url } = await siltView(writeScene('ramp.json', scene), '--set', 'cellSize=0.2');
  expect((await ask(url, '/?any')).body).toContain('<canvas');
  const source = async () => JSON.parse((await ask(url, '/scenes/0.json')).body);
  const { text, inlined } = await source();
  expect(JSON.parse(text)).toEqual({ ...scene, cellSize: 0.2 });
  expect(inlined).toMatchObject([{ name: 'ramp.obj', fields: { vertices: [0, 0, 0, 1, 0, 0, 0, 1, 1] } }]);
  const others = ['/private.txt', '/../../../../private.txt', '/scenes/..%2f..%2fpackage.json', `/${app}/private.txt`];
  for (const path of [...others, '/../index.js', '/scenes/', '/%', '/constructor']) {
    expect(await ask(url, path)).toEqual({ status: 404, body: 'Not found.' });
  }
  expect((await ask(url, '/', { headers: { host: 'localhost.example' } })).status).toBe(403);
  expect((await ask(url, '/', { method: 'POST' })).status).toBe(405);

  writeScene('ramp.json', { ...scene, gravty: [0, 0, 0] });
  expect((await source()).fault).toContain('ramp.json: gravty');
  expect(await siltView('--port', new URL(url).port)).toMatchObject({
    code: 1,
    output: expect.stringContaining('in use'),
  });
});

test('a bad scene or option is refused before anything is served', async () => {
  const bad = writeScene('bad.json', { ...POND, cellSize: -1 });
  expect(await siltView(bad)).toMatchObject({ code: 2, url: '', output: expect.stringContaining('cellSize') });
  expect(await siltView('--set', 'dim=3')).toMatchObject({ code: 2, output: expect.stringContaining('needs a scene') });
});
