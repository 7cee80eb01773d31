// Flows through inlets and outlets, and waves that absorbers swallow.
import type { GaugeReading, Scene } from 'silt-mpm';
import { between, GRAVITY, isIncompressible, within, type Case, type Check, type Point, type Rig } from './case.ts';
import { along, mean } from './measure.ts';
import { drive, prepare } from './run.ts';
import { SLAB_CELLS } from './transform.ts';
import weirScene from '../studies/flume.json' with { type: 'json' };

const [FPS, CREST] = [30, 0.13];

export const weir: Case = (rig) => {
  const scene = prepare(rig, weirScene);
  const breadth = rig.dim === 3 ? SLAB_CELLS * scene.cellSize : 1;
  return drive(rig, scene, async ({ simulation, advance }) => {
    const [half, readings] = [weirScene.duration / 2, [] as GaugeReading[][]];
    await advance(half);
    const before = await simulation.stats();
    while (readings.length < half * FPS) readings.push(await advance(1 / FPS).then(() => simulation.gauges()));
    const after = await simulation.stats();
    const [inflow, outflow] = (['inflow', 'outflow'] as const).map(
      (way) => (after[way]! - before[way]!) / (half * breadth),
    );
    const level = mean(readings.map(([pool]) => pool.surface!));
    const head = level - CREST + (inflow / level) ** 2 / (2 * GRAVITY);
    const points = readings.map(([{ time, surface }]): Point => [time, surface! - CREST]);
    const checks = [
      within('discharge over √g (2 H / 3)^1.5', outflow / (Math.sqrt(GRAVITY) * ((2 * head) / 3) ** 1.5), 1, 0.12),
      within('outflow over inflow', outflow / inflow, 1, 0.02),
      within(
        "a gauge's discharge over the inflow",
        mean(readings.map(([, crest]) => crest.discharge!)) / (breadth * inflow),
        1,
        0.05,
      ),
    ];
    return { checks, plot: { x: 'time (s)', y: 'level over the crest (m)', series: [{ label: 'the pool', points }] } };
  });
};

const box = (min: number[], max: number[]) => ({ type: 'box', min, max }) as const;

/**
 * A wall at x = 0 makes waves of this length and period, and an absorber as long ends the scene. Along a wavelength, the amplitude of
 * the motion then goes from 1 − R to 1 + R, times a steady decay, for the share R that is reflected.
 */
async function reflectionIn(rig: Rig, scene: Scene, length: number, period: number, periods: number): Promise<number> {
  const [strips, samples] = [24, 32];
  const sums = Array.from({ length: strips }, () => [0, 0]);
  await drive(rig, { ...scene, fps: 16 / period }, async ({ advance, frame }) => {
    await advance(periods * period);
    for (let sample = 0; sample < samples; sample++) {
      const now = await advance(period / 16).then(frame);
      const [speeds, phase, inStrips] = [
        along(now, 0, 'velocities'),
        (sample * Math.PI) / 8,
        sums.map((): number[] => []),
      ];
      along(now, 0).forEach((x, at) => inStrips[Math.floor(strips * (x / length - 1))]?.push(speeds[at]));
      inStrips.forEach((strip, at) =>
        [Math.cos, Math.sin].forEach((wave, part) => (sums[at][part] += mean(strip) * wave(phase))),
      );
    }
  });
  // The ripple at half the wavelength, in the logarithm of the amplitude, less the line through it.
  const logs = sums.map(([cos, sin]) => Math.log(Math.hypot(cos, sin)));
  const decay = (mean(logs.slice(strips / 2)) - mean(logs.slice(0, strips / 2))) / (strips / 2);
  const ripple = (wave: (angle: number) => number): number =>
    2 * mean(logs.map((log, at) => (log - decay * at) * wave((4 * Math.PI * at) / strips)));
  return Math.hypot(ripple(Math.cos), ripple(Math.sin));
}

function channel(rig: Rig, length: number, depth: number, period: number, stroke: number): Scene {
  const cellSize = (rig.coarseness * length) / 48;
  return {
    ...{ dim: 2, cellSize, bodies: [{ material: 'medium', shape: box([0, 0], [3 * length, depth]) }] },
    colliders: [
      { shape: box([-length, 0], [3 * length, 3 * depth]), container: true, boundary: 'slip' },
      {
        ...{ shape: box([-length / 2, -depth], [0, 3 * depth]), boundary: 'slip' },
        oscillation: { amplitude: [stroke, 0], frequency: 1 / period, ramp: period },
      },
    ],
    absorbers: [{ shape: box([2 * length, 0], [3 * length, 3 * depth]) }],
  };
}

export const absorber: Case = async (rig) => {
  const [length, depth] = [1, 0.167];
  const wavenumber = (2 * Math.PI) / length;
  const period = (2 * Math.PI) / Math.sqrt(GRAVITY * wavenumber * Math.tanh(wavenumber * depth));
  const pond: Scene = { ...channel(rig, length, depth, period, 0.01), materials: { medium: { type: 'fluid' } } };
  const check = (label: string, share: number): Check => between(`share reflected, ${label}`, share, 0, 0, 0.05);
  const checks = [check('waves on water', await reflectionIn(rig, pond, length, period, 8))];
  if (isIncompressible(rig)) return { checks };
  // With no Poisson's ratio, its waves go at √(E / ρ), which is 10 m/s.
  const medium = { type: 'elastic', youngModulus: 1e5, poissonRatio: 0 } as const;
  const bar: Scene = { ...channel(rig, length, depth / 2, length / 10, 0.001), gravity: [0, 0], materials: { medium } };
  return { checks: [...checks, check('waves in a solid', await reflectionIn(rig, bar, length, length / 10, 6))] };
};
