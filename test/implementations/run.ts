// Takes the tour on WebGPU's other implementations: Firefox, Deno, and Dawn in compatibility mode.
//
//   npm run implementations [-- NAME ...]
import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { embedShaders } from '../../src/build/shaders.ts';
import { ensureAdapter } from '../support/driver.ts';
import { CACHE, run } from '../support/fetching.ts';

const MOST_MILLISECONDS = 1_200_000;
/** Only the benchmarks use the first, and only a hardware GPU with subgroups the second. */
const NOT_TOURED = /^(bench\/|primitives\/clear)/;

const here = fileURLToPath(new URL('.', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'silt-tour-'));

function program(name: string) {
  const folder = join(CACHE, 'implementations');
  const [prefix, complete] = [join(folder, 'prefix'), join(folder, 'complete')];
  if (!existsSync(complete)) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    run(
      folder,
      'micromamba',
      'create',
      '-y',
      '-p',
      prefix,
      '-c',
      'conda-forge',
      'firefox',
      'gtk3',
      'alsa-lib',
      'dbus',
      'deno',
    );
    writeFileSync(complete, '');
  }
  return join(prefix, 'bin', name);
}

/** Notes the root of each shader that is linked. */
const noteRoots: Plugin = {
  name: 'roots',
  setup: ({ onLoad }) =>
    onLoad({ filter: /wesl.link\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace('= reach(source);', '$& globalThis.roots.add(source.root);'),
      loader: 'ts',
    })),
};

/** `start` gives `device`. The script posts each line to `url`, and last the roots or an error. */
async function bundled(start: string, url: string) {
  const contents = `import { tour } from './tour.ts';
    const post = (message) => fetch('${url}', { method: 'POST', body: JSON.stringify(message) });
    globalThis.roots = new Set();
    try {
      ${start}
      await tour(device, (line) => post({ line }));
      await post({ roots: [...roots] });
    } catch (error) {
      await post({ error: error.message + '\\n' + error.stack });
    }`;
  const outfile = join(scratch, `${new URL(url).port}.mjs`);
  const stdin = { contents, resolveDir: here };
  await build({ stdin, outfile, bundle: true, format: 'esm', external: ['file:*'], plugins: [noteRoots] });
  return outfile;
}

const IN_BROWSER = 'const device = await (await navigator.gpu.requestAdapter()).requestDevice();';

const IMPLEMENTATIONS: Record<string, { start: string; command(script: string, url: string): string[] }> = {
  firefox: {
    // It looks for finished work only ten times a second, unless something is submitted.
    start: `${IN_BROWSER}
      setInterval(() => device.queue.submit([]), 4);`,
    command(_, url) {
      const profile = mkdtempSync(join(scratch, 'profile-'));
      const preferences = ['dom.webgpu.enabled', 'gfx.webgpu.ignore-blocklist'];
      writeFileSync(join(profile, 'user.js'), preferences.map((name) => `user_pref("${name}", true);\n`).join(''));
      // Its GTK comes from conda-forge too.
      const libraries = `LD_LIBRARY_PATH=${process.env.LD_LIBRARY_PATH ?? ''}:${program('../lib')}`;
      return ['env', libraries, program('FirefoxApp/firefox'), '--headless', '--no-remote', '--profile', profile, url];
    },
  },
  deno: {
    start: IN_BROWSER,
    command: (script) => [program('deno'), 'run', '--allow-net=127.0.0.1', '--unstable-webgpu', script],
  },
  compatibility: {
    start: `const { create, globals } = await import('${import.meta.resolve('webgpu')}');
      Object.assign(globalThis, globals, { dawn: create([]) });
      const adapter = await dawn.requestAdapter({ featureLevel: 'compatibility' });
      const device = await adapter.requestDevice();
      if (device.features.has('core-features-and-limits')) throw new Error('The device is not in compatibility mode');`,
    command: (script) => [process.execPath, script],
  },
};

function expectAllOf(roots: string[]) {
  const shaders = join(here, '../../shaders');
  const missed = readdirSync(shaders, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.wgsl') && !NOT_TOURED.test(path) && !roots.includes(path))
    .filter((path) => readFileSync(join(shaders, path), 'utf8').includes('fn main('));
  if (missed.length > 0) throw new Error(`The tour compiled nothing from ${missed.join(', ')}.`);
}

async function take(name: string) {
  const server = createServer({ requestTimeout: 0 }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const script = await bundled(IMPLEMENTATIONS[name].start, url);
  const [command, ...args] = IMPLEMENTATIONS[name].command(script, url);
  // As in support/lavapipe.ts: faster compiles, with a cache of their own.
  const env = {
    GALLIVM_PERF: 'nopt',
    LP_NATIVE_VECTOR_WIDTH: '128',
    ...process.env,
    HOME: scratch,
    MESA_SHADER_CACHE_DIR: scratch,
  };
  const options: SpawnOptions = { env, stdio: ['ignore', 'ignore', 'pipe'], timeout: MOST_MILLISECONDS };
  const child = spawn(command, args, options);
  const complaints = text(child.stderr!);
  try {
    expectAllOf(
      await new Promise<string[]>((resolve, reject) => {
        child.on('exit', async (code, signal) =>
          reject(new Error(`It ended with ${code ?? signal}. ${await complaints}`)),
        );
        server.on('request', async (request, response) => {
          const body = await text(request);
          const isScript = request.url === '/tour.js';
          response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
          // The server would drop a connection that is idle for a long compile, just as the next line comes over it.
          response.setHeader('connection', 'close');
          response.end(isScript ? readFileSync(script) : '<script type="module" src="tour.js"></script>');
          const { line, roots, error } = JSON.parse(body || '{}');
          if (line) console.log(`${name}: ${line}`);
          if (roots) resolve(roots);
          if (error) reject(new Error(error));
        });
      }),
    );
  } finally {
    child.kill();
    server.close().closeAllConnections();
    await complaints;
  }
}

await embedShaders();
ensureAdapter();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(IMPLEMENTATIONS);
const fail = (name: string) => (error: Error) => {
  console.error(`${name}: ${error.message}`);
  process.exitCode = 1;
};
await Promise.all(names.map((name) => take(name).catch(fail(name))));
rmSync(scratch, { recursive: true, force: true });
