// Jelly over lava, a small game that docs/sandbox.md explains: npx vite sims/web/sandbox
import { createGame } from './game.ts';
import { createHud } from './hud.ts';
import { listen } from './input.ts';
import { createView } from './view.ts';

const [canvas, status] = [document.querySelector('canvas')!, document.querySelector('p')!];
let failed = false;
function fail(message: string): void {
  if (!failed) status.textContent = message;
  failed = true;
}
addEventListener('error', ({ message }) => fail(message));
addEventListener('unhandledrejection', ({ reason }) => fail(String(reason)));

async function start(): Promise<void> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) return fail('This game needs WebGPU, which this browser does not offer.');
  const device = await adapter.requestDevice();
  const game = await createGame(device, Number(new URLSearchParams(location.search).get('cell') ?? 0.04));
  const view = await createView(device, canvas, game);
  const showHud = await createHud(game, status);
  const readControls = listen(canvas, view.camera);
  // To try things in the console: await game.sim.stats()
  Object.assign(window, { game });

  let last: number | undefined;
  requestAnimationFrame(function frame(now) {
    if (failed) return;
    const [controls, dt] = [readControls(), Math.min((now - (last ?? now)) / 1000, 0.1)];
    last = now;
    game.update(controls, dt);
    view.draw(controls, dt);
    showHud();
    requestAnimationFrame(frame);
  });
}

void start();
