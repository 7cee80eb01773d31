import { between, variants, within, type Case, type Check, type Point, type Series } from './case.ts';
import { areaUnderSurface, frontOfMainMass, mean, surfaceOf } from './measure.ts';
import { ENDS, prepare, run } from './run.ts';
import columnScene from './sand-column.json' with { type: 'json' };

const ASPECTS = [0.5, 1, 2];
/** m/s, root mean square. */
const AT_REST = 0.01;

export const sandColumn: Case = async (rig) => {
  const [body] = columnScene.bodies;
  const [width] = body.shape.max;
  const checks: Check[] = [];
  const series: Series[] = [];
  for (const aspect of variants(rig, ASPECTS)) {
    const bodies = [{ ...body, shape: { ...body.shape, max: [width, aspect * width] } }];
    const scene = prepare(rig, { ...columnScene, bodies });
    const last = (await run(rig, scene, ENDS)).at(-1)!;
    const speed = Math.sqrt(last.dim * mean(Array.from(last.velocities, (v) => v * v)));
    if (speed > AT_REST) throw new Error(`The sand still moves at ${speed} m/s.`);
    // As in the DEM study, grains that have lost touch with the main mass do not count.
    const runout = (frontOfMainMass(last, scene.cellSize) + scene.cellSize / 4) / width - 1;
    const strip = 2 * scene.cellSize;
    checks.push(
      between(`(L∞ − L₀) / L₀ at a = ${aspect}`, runout, 1.2 * aspect, aspect, 1.9 * aspect),
      within(
        `volume over first volume at a = ${aspect}`,
        areaUnderSurface(last, strip) / (aspect * width ** 2),
        1,
        0.05,
      ),
    );
    series.push({
      label: `a = ${aspect}`,
      points: surfaceOf(last, strip).map(([x, y]): Point => [x / width, y / width]),
    });
  }
  const experiments = ASPECTS.map((aspect): Point => [1 + 1.2 * aspect, 0]);
  series.unshift({ label: 'runout in experiments', reference: 'experiment', points: experiments });
  return { checks, plot: { x: 'x / L₀', y: 'height / L₀', series } };
};
