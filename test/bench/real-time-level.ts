// How much of its volume the benchmark's real-time dam break keeps, second by second. The level is twice the particles'
// mean height, so waves raise it: read it once they have died down.
//
//   npm run shaders && npx tsx test/bench/real-time-level.ts
import { damBreak } from '../../src/cli/bench/scenes.ts';
import { Simulation } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';

const FPS = 60;
/** 1 m³ on the tank's floor. */
const DEPTH = 1 / (2.5 * 1.5);

const device = await openDevice();
const [particles, seconds] = device.adapterInfo.isFallbackAdapter ? [1000, 1] : [1e6, 20];
const scene = damBreak(3, particles, { type: 'fluid' });
const probes = [{ name: 'tank', shape: scene.colliders![0].shape }];
const sim = await Simulation.create(device, { ...scene, realTime: true, probes });
for (let second = 1; second <= seconds; second++) {
  const levels: number[] = [];
  for (let frame = 0; frame < FPS; frame++) {
    sim.submit(1 / FPS);
    levels.push((2 * (await sim.probes())[0].centroid[1]) / DEPTH);
  }
  const figures = [levels.reduce((sum, level) => sum + level) / FPS, Math.min(...levels), Math.max(...levels)];
  const [mean, least, most] = figures.map((level) => level.toFixed(3));
  console.log(`second ${second}: level ${mean} of the true one, from ${least} to ${most}`);
}
const { time, clampedSpeeds, overflows, tableFull } = await sim.stats();
console.log({ time, clampedSpeeds, overflows, tableFull });
device.destroy();
