import cantileverScene from './cantilever.json' with { type: 'json' };
import { between, GRAVITY, within, type Case, type Check, type Point, type Series } from './case.ts';
import { along, interpolate, mean } from './measure.ts';
import { ENDS, prepare, run, type Frame } from './run.ts';

const [LENGTH, DEPTH] = cantileverScene.bodies[0].shape.max;

/** Euler and Bernoulli's beam, in plane strain. */
function expectedSag(x: number): number {
  const { density, youngModulus, poissonRatio } = cantileverScene.materials.beam;
  const rigidity = ((youngModulus / (1 - poissonRatio ** 2)) * DEPTH ** 3) / 12;
  return (density * GRAVITY * DEPTH * x ** 2 * (6 * LENGTH ** 2 - 4 * LENGTH * x + x ** 2)) / (24 * rigidity);
}

/** How far each cross-section has dropped, by where it began. */
function sagOf(first: Frame, last: Frame, spacing: number): Point[] {
  const [x, before, after] = [along(first, 0), along(first, 1), along(last, 1)];
  const sections: number[][] = [];
  x.forEach((place, at) => place > 0 && (sections[Math.floor(place / spacing)] ??= []).push(at));
  return sections.map((section) => [
    mean(section.map((at) => x[at])),
    mean(section.map((at) => before[at] - after[at])),
  ]);
}

export const cantilever: Case = async (rig) => {
  const inMillimetres = (points: Point[]): Point[] => points.map(([x, sag]) => [x, -1000 * sag]);
  const formula = Array.from({ length: 21 }, (_, step): Point => [
    (step * LENGTH) / 20,
    expectedSag((step * LENGTH) / 20),
  ]);
  const series: Series[] = [{ label: 'Euler-Bernoulli', reference: 'formula', points: inMillimetres(formula) }];
  const checks: Check[] = [];
  for (const coarseness of [rig.coarseness, rig.coarseness / 2]) {
    const scene = prepare({ ...rig, coarseness }, cantileverScene);
    const frames = await run(rig, scene, ENDS);
    const sag = sagOf(frames[0], frames.at(-1)!, scene.cellSize / 2);
    const label = `${Math.round(DEPTH / scene.cellSize)} cells deep`;
    checks.push(within(`sag of the tip, ${label} (m)`, interpolate(sag, LENGTH), expectedSag(LENGTH), 0.1));
    series.push({ label, points: inMillimetres(sag) });
  }
  const [coarse, fine] = checks.map(({ measured, expected }) => Math.abs(measured - expected));
  checks.push(between('error on the finer grid over that on the coarser', fine / coarse, 0, 0, 1));
  return { checks, plot: { x: 'x (m)', y: 'height (mm)', series } };
};
