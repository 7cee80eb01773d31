import bounceScene from './bounce.json' with { type: 'json' };
import { between, GRAVITY, SLOPES, variants, within, type Case, type Check, type Point, type Series } from './case.ts';
import { along, greatest, mean, slopeOf } from './measure.ts';
import { prepare, run, type Frame } from './run.ts';
import slopeScene from './slope.json' with { type: 'json' };
import { turn, turnBack } from './transform.ts';

const DENSITY = 1000;
const POISSON_RATIO = 0.3;
/** Of the ball's energy after 2 s, at the file's own cell size. Larger cells lose more. */
const LEAST_KEPT = 0.42;

/** Kinetic, gravitational and elastic energy for each kilogram. The last is Hooke's, and true only of small strains. */
function energies(frame: Frame, youngModulus: number): [number, number, number] {
  const shearModulus = youngModulus / (2 * (1 + POISSON_RATIO));
  const bulkModulus = youngModulus / (3 * (1 - 2 * POISSON_RATIO));
  const stored = Array.from(
    frame.pressures,
    (p, at) => p ** 2 / (2 * bulkModulus) + frame.vonMises[at] ** 2 / (6 * shearModulus),
  );
  const kinetic = (frame.dim * mean(Array.from(frame.velocities, (v) => v * v))) / 2;
  return [kinetic, GRAVITY * mean(along(frame, 1)), mean(stored) / DENSITY];
}

export const bounce: Case = async (rig) => {
  const scene = prepare(rig, bounceScene);
  const frames = await run(rig, scene);
  const parts = frames.map((frame) => energies(frame, bounceScene.materials.rubber.youngModulus));
  const totals = parts.map(([kinetic, height, elastic]) => (kinetic + height + elastic) / parts[0][1]);
  // While it touches, the floor's spring holds energy too, so each flight is held against all earlier ones.
  const flying = frames.map((frame) => along(frame, 1).every((y) => y > scene.cellSize / 2));
  const flights = totals.filter((_, at) => flying[at]);
  const rise = greatest(flights.map((total, at) => total - Math.min(...flights.slice(0, at + 1))));
  const bounces = flying.filter((now, at) => now && at > 0 && !flying[at - 1]).length;
  if (bounces < 2) throw new Error('The ball has not bounced twice.');
  const series: Series[] = [
    { label: 'total', points: frames.map(({ time }, at) => [time, totals[at]]) },
    { label: 'gravitational', points: frames.map(({ time }, at) => [time, parts[at][1] / parts[0][1]]) },
  ];
  return {
    checks: [
      between('greatest energy over the first', greatest(totals), 1, 0, 1.01),
      between(
        'energy in the last flight over the first',
        flights.at(-1)!,
        1,
        LEAST_KEPT / Math.sqrt(rig.coarseness),
        1,
      ),
      between('greatest rise from any moment in flight to a later one', rise, 0, 0, 0.01),
    ],
    plot: { x: 'time (s)', y: 'energy over first energy', series },
  };
};

/** Just above tan 30°. */
const HOLDING_FRICTION = 0.6;

export const slope: Case = async (rig) => {
  const [downhill, into] = slopeScene.gravity;
  const [floor] = slopeScene.colliders;
  const expected = downhill + floor.friction * into;
  const { duration } = slopeScene;
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'g (sin θ − μ cos θ) t', reference: 'formula', points: [0, duration].map((t) => [t, expected * t]) },
  ];
  for (const [label, degrees] of variants(rig, SLOPES)) {
    const speeds = async (friction: number): Promise<Point[]> => {
      // A block that starts unstressed rings, and hops along. The one that should stay is first brought to rest.
      const settle = friction === HOLDING_FRICTION;
      const frames = await run(
        rig,
        turn(prepare(rig, { ...slopeScene, settle, colliders: [{ ...floor, friction }] }), degrees),
      );
      return frames.map((frame) => [frame.time, mean(along(turnBack(frame, degrees), 0, 'velocities'))]);
    };
    const [sliding, held] = [await speeds(floor.friction), await speeds(HOLDING_FRICTION)];
    const creep = mean(held.filter(([time]) => time > duration / 2).map(([, speed]) => speed));
    checks.push(
      within(`acceleration at μ = ${floor.friction}, ${label} (m/s²)`, slopeOf(sliding), expected, 0.01),
      between(`speed at μ = ${HOLDING_FRICTION}, ${label} (m/s)`, creep, 0, -1e-4, 1e-4),
    );
    series.push({ label: `μ = ${floor.friction}, ${label}`, points: sliding });
    if (degrees !== 0) series.push({ label: `μ = ${HOLDING_FRICTION}, ${label}`, points: held });
  }
  return { checks, plot: { x: 'time (s)', y: 'speed (m/s)', series } };
};
