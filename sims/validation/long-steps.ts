// What long steps could spoil: they might damp a wave or pump it up, and let a thick liquid flow too fast.
import { between, GRAVITY, within, type Case, type Check, type Point, type Rig, type Series } from './case.ts';
import honeyScene from './honey.json' with { type: 'json' };
import { along, mean, standardDeviation } from './measure.ts';
import { drive, prepare, run } from './run.ts';
import waveScene from './standing-wave.json' with { type: 'json' };

const PERIODS = 10;
/** In metres: a cell, and the standing wave's own third of a cell. */
const HEIGHTS = [0.02, 0.007];

/** The mean velocity along the tank, once gravity has tilted the surface by `height` at each end. Walls do not drag. */
function rock(rig: Rig, height: number, seconds: number): Promise<Point[]> {
  const gravity = [(2 * height * GRAVITY) / waveScene.bodies[0].shape.max[0], -GRAVITY];
  return drive(rig, prepare(rig, { ...waveScene, gravity, wallFunction: false }), async ({ advance, frame }) => {
    const history: Point[] = [];
    while (history.length < seconds * waveScene.fps) {
      await advance(1 / waveScene.fps);
      const now = await frame();
      history.push([now.time, mean(along(now, 0, 'velocities'))]);
    }
    return history;
  });
}

export const waveDecay: Case = async (rig) => {
  const [length, depth] = waveScene.bodies[0].shape.max;
  const period = 2 * Math.sqrt((Math.PI * length) / (GRAVITY * Math.tanh((Math.PI * depth) / length)));
  const checks: Check[] = [];
  const series: Series[] = [];
  for (const height of HEIGHTS) {
    const points = await rock(rig, height, (PERIODS + 1) * period);
    const amplitude = (turn: number): number =>
      standardDeviation(points.filter(([time]) => Math.floor(time / period) === turn).map(([, speed]) => speed));
    const label = `a wave of ${1000 * height} mm`;
    checks.push(between(`${label}, after 10 periods over the first`, amplitude(PERIODS) / amplitude(0), 1, 0.85, 1.01));
    series.push({ label, points });
  }
  return { checks, plot: { x: 'time (s)', y: 'mean velocity (m/s)', series } };
};

export const honey: Case = async (rig) => {
  const series: Series[] = [];
  for (const solver of ['explicit', 'incompressible'] as const) {
    const frames = await run({ ...rig, solver }, prepare(rig, honeyScene));
    const heights = frames.map((frame): Point => [frame.time, 1000 * mean(along(frame, 1))]);
    series.push({ label: solver, points: heights.map(([time, height]) => [time, heights[0][1] - height]) });
  }
  const [explicit, own] = series.map(({ points }) => points.at(-1)![1]);
  return {
    checks: [within("fall of the centre of mass over the explicit solver's", own / explicit, 1, 0.1)],
    plot: { x: 'time (s)', y: 'fall (mm)', series },
  };
};
