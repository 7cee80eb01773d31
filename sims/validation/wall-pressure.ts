// Lobovský et al. (2014), as digitised by the PySPH project. T = t √(g / H), and P = p / ρ g H on the far wall.
import {
  between,
  GRAVITY,
  hasFinestGrids,
  isIncompressible,
  within,
  type Case,
  type Point,
  type Rig,
  type Series,
} from './case.ts';
import { mean, standardDeviation } from './measure.ts';
import { drive, prepare } from './run.ts';
import file from './wall-pressure.json' with { type: 'json' };

/** Each sensor's height, and its mean P while T is in the window. */
const SENSORS = [
  [0.03, 0.59],
  [0.08, 0.51],
];
const [START, END] = [3.5, 5.5];
const DEPTH = file.bodies[0].shape.max[1];
const WALL = file.colliders[0].shape.max[0];

/** P against T for each sensor, from a probe two cells each way. */
function record(rig: Rig): Promise<Point[][]> {
  const scene = prepare(rig, file);
  const { cellSize } = scene;
  const probes = SENSORS.map(([y]) => ({
    name: String(y),
    shape: { type: 'box' as const, min: [WALL - 2 * cellSize, y - cellSize], max: [WALL, y + cellSize] },
  }));
  return drive(rig, { ...scene, probes }, async ({ simulation, advance }) => {
    const histories = SENSORS.map((): Point[] => []);
    for (let frame = 1; frame <= file.duration * file.fps; frame++) {
      await advance(1 / file.fps);
      (await simulation.probes()).forEach(({ pressure }, at) => {
        histories[at].push([(frame / file.fps) * Math.sqrt(GRAVITY / DEPTH), pressure / (1000 * GRAVITY * DEPTH)]);
      });
    }
    return histories;
  });
}

const inWindow = (history: Point[]): number[] => history.filter(([t]) => t >= START && t <= END).map(([, p]) => p);
const meanOf = (history: Point[]): number => mean(inWindow(history));
const errorOf = (all: Point[][]): number => mean(SENSORS.map(([, p], at) => Math.abs(meanOf(all[at]) / p - 1)));

export const wallPressure: Case = async (rig) => {
  const histories = await record(rig);
  const share = isIncompressible(rig) ? 0.2 : 0.25;
  const checks = SENSORS.map(([y, p], at) => within(`mean P at ${1000 * y} mm`, meanOf(histories[at]), p, share));
  for (const [at, [y]] of isIncompressible(rig) ? SENSORS.entries() : []) {
    checks.push(between(`scatter of P at ${1000 * y} mm`, standardDeviation(inWindow(histories[at])), 0, 0, 0.1));
  }
  const window = [START, END].map((t): Point => [t, SENSORS[0][1]]);
  const series: Series[] = [
    { label: 'mean of the experiment', reference: 'formula', points: window },
    { label: `${Math.round(DEPTH / prepare(rig, file).cellSize)} cells`, points: histories[0] },
  ];
  if (hasFinestGrids(rig)) {
    const finer = await record({ ...rig, coarseness: rig.coarseness / 2 });
    checks.push(between('mean error with cells half as large', errorOf(finer), 0, 0, errorOf(histories)));
    series.push({ label: 'cells half as large', points: finer[0] });
  }
  return { checks, plot: { x: 'T', y: 'P at 30 mm', series } };
};
