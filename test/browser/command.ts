import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';

export const app = inject('app');

/** Still water, with nothing but the pointer to move it. */
export const POND = {
  description: '<img src=x onerror="throw 1">',
  dim: 2,
  cellSize: 0.05,
  gravity: [0, 0],
  maxSpeed: 3,
  // These have the fewest kernels for the browser to compile.
  solver: 'explicit',
  highAccuracy: false,
  materials: { '<b>water': { type: 'fluid' } },
  bodies: [{ material: '<b>water', shape: { type: 'box', min: [0.2, 0.2], max: [0.4, 0.4] } }],
  colliders: [{ shape: { type: 'box', min: [0, 0], max: [1, 0.6] }, container: true }],
};

export function writeScene(name: string, scene: object) {
  writeFileSync(join(app, name), JSON.stringify(scene));
  return name;
}

/** Runs `silt view` from the packed library until it prints its address, or ends. */
export async function siltView(...args: string[]) {
  const child = spawn(process.execPath, ['node_modules/silt-mpm/dist/cli/main.js', 'view', ...args], { cwd: app });
  onTestFinished(() => void child.kill());
  let output = '';
  const listening = new Promise((done) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => /http:.*\n/.test((output += text)) && done(0));
  });
  await Promise.race([listening, once(child, 'close')]);
  return { url: /http:\S+/.exec(output)?.[0] ?? '', output, code: child.exitCode };
}
