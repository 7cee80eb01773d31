import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { damBreak } from './scenes.ts';

/** Runs `silt` with these arguments, as a process of its own. */
export type Command = (args: string[]) => Promise<unknown>;

const FPS = 60;

/** The seconds that `silt run` takes over the dam, from the start of its process to the end. */
export async function timeRun(silt: Command, particles: number, frames: number, format: string): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'silt-bench-'));
  try {
    const scene = join(folder, 'dam.json');
    const dam = damBreak(3, particles, { type: 'fluid' });
    await writeFile(scene, JSON.stringify({ ...dam, solver: 'auto', fps: FPS, duration: frames / FPS }));
    const start = performance.now();
    await silt(['run', scene, '--out', join(folder, 'run'), '--format', format]);
    return (performance.now() - start) / 1000;
  } finally {
    await rm(folder, { recursive: true });
  }
}
