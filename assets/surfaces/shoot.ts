// Takes the README's picture of surfaces: simulated here, and drawn by three.js in Chromium.
//   npm run shaders && npx tsx assets/surfaces/shoot.ts [CHECKPOINT]
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { Simulation } from '../../src/index.ts';
import { loadScene, openDevice } from '../../src/node/index.ts';
import { ensureChromium, launch } from '../../test/support/chromium.ts';

declare function shoot(scene: unknown, checkpoint: number[]): Promise<void>;

const FRAMES = 7;

const scene = await loadScene('sims/showcase/surfaces.json');

async function simulate(): Promise<Uint8Array> {
  const device = await openDevice();
  const sim = await Simulation.create(device, scene);
  for (let frame = 0; frame < FRAMES; frame++) await sim.step(1 / 60);
  return sim.checkpoint().finally(() => device.destroy());
}

const checkpoint = await (process.argv[2] ? readFile(process.argv[2]) : simulate());
const { outputFiles } = await build({ entryPoints: ['assets/surfaces/page.ts'], bundle: true, write: false });
const browser = await launch(ensureChromium());
const page = await browser.newPage({ viewport: { width: 1440, height: 720 } });
// WebGPU needs a secure address. No request leaves the browser.
await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '<body style="margin: 0">' }));
await page.goto('http://localhost/');
await page.addScriptTag({ content: outputFiles[0].text });
const json = JSON.stringify(scene, (_, value) => (ArrayBuffer.isView(value) ? [...(value as Float64Array)] : value));
await page.evaluate(
  ([text, bytes]) =>
    shoot(
      JSON.parse(text),
      [...atob(bytes)].map((byte) => byte.charCodeAt(0)),
    ),
  [json, Buffer.from(checkpoint).toString('base64')],
);
await page.screenshot({ path: 'assets/surfaces.jpg', quality: 88, timeout: 0 });
await browser.close();
