// What long steps could spoil: they might damp a wave or pump it up, and let a thick liquid flow too fast.
import { between, GRAVITY, within, type Case, type Point, type Series } from './case.ts';
import honeyScene from './honey.json' with { type: 'json' };
import { along, greatest, mean } from './measure.ts';
import { drive, prepare, run } from './run.ts';
import waveScene from './standing-wave.json' with { type: 'json' };

const PERIODS = 10;

export const waveDecay: Case = async (rig) => {
  const [length, depth] = waveScene.bodies[0].shape.max;
  const period = 2 * Math.sqrt((Math.PI * length) / (GRAVITY * Math.tanh((Math.PI * depth) / length)));
  const points = await drive(rig, prepare(rig, waveScene), async ({ advance, frame }) => {
    const history: Point[] = [];
    while (history.length < (PERIODS + 1) * period * waveScene.fps) {
      await advance(1 / waveScene.fps);
      const now = await frame();
      history.push([now.time, mean(along(now, 0, 'velocities'))]);
    }
    return history;
  });
  const amplitude = (turn: number): number => {
    const speeds = points.filter(([time]) => Math.floor(time / period) === turn).map(([, speed]) => speed);
    return greatest(speeds) + greatest(speeds.map((speed) => -speed));
  };
  return {
    checks: [between('amplitude after 10 periods over the first', amplitude(PERIODS) / amplitude(0), 1, 0.85, 1.01)],
    plot: { x: 'time (s)', y: 'mean velocity (m/s)', series: [{ label: 'Silt', points }] },
  };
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
