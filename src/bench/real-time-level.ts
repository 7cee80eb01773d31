// How much of its volume a 1 m cube of water keeps with `realTime`, in the benchmark's dam break and standing in a tank
// that fits it. The level is twice the particles' mean height, so waves raise it: read it once they have died down.
//
//   npm run shaders && npx tsx src/bench/real-time-level.ts
import { isSoftware } from '../gpu/device.ts';
import { damBreak } from './scenes.ts';
import { Simulation } from '../index.ts';
import { openDevice } from '../node/device.ts';

const FPS = 60;
const TANKS = [
  { max: [2.5, 2.5, 1.5], seconds: 20 },
  { max: [1, 2.5, 1], seconds: 10 },
];

const device = await openDevice();
const software = isSoftware(device);
for (const { max, seconds } of TANKS) {
  const shape = { type: 'box' as const, min: [0, 0, 0], max };
  const sim = await Simulation.create(device, {
    ...damBreak(3, software ? 1000 : 1e6, { type: 'fluid' }),
    realTime: true,
    colliders: [{ shape, container: true }],
    probes: [{ name: 'tank', shape }],
  });
  console.log(`In a tank of ${max.join(' × ')} m`);
  for (let second = 1; second <= (software ? 1 : seconds); second++) {
    const levels: number[] = [];
    for (let frame = 0; frame < FPS; frame++) {
      sim.submit(1 / FPS);
      levels.push(2 * (await sim.probes())[0].centroid[1] * max[0] * max[2]);
    }
    const figures = [levels.reduce((sum, level) => sum + level) / FPS, Math.min(...levels), Math.max(...levels)];
    const [mean, least, most] = figures.map((level) => level.toFixed(3));
    console.log(`second ${second}: level ${mean} of the true one, from ${least} to ${most}`);
  }
  const { clampedSpeeds, overflows, tableFull } = await sim.stats();
  console.log({ clampedSpeeds, overflows, tableFull });
  sim.destroy();
}
device.destroy();
