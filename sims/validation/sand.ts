import { between, hasFinestGrids, variants, within, type Case, type Check, type Point, type Series } from './case.ts';
import { along, areaUnderSurface, frontOfMainMass, mean, surfaceOf } from './measure.ts';
import roundScene from './round-column.json' with { type: 'json' };
import { ENDS, prepare, run, type Frame } from './run.ts';
import columnScene from './sand-column.json' with { type: 'json' };

const ASPECTS = [0.5, 1, 2];
/** m/s, root mean square. */
const AT_REST = 0.01;

/** Of a round column as high as its radius (Lube et al. 2004). */
const ROUND_RUNOUT = 1.24;
/** m: sand's default `grainSize`, and the width of the rings in which a heap's depth is measured. */
const [GRAIN, RING] = [0.002, 0.01];

function refuseMoving({ dim, velocities }: Frame): void {
  const speed = Math.sqrt(dim * mean(Array.from(velocities, (v) => v * v)));
  if (speed > AT_REST) throw new Error(`The sand still moves at ${speed} m/s.`);
}

export const sandColumn: Case = async (rig) => {
  const [body] = columnScene.bodies;
  const [width] = body.shape.max;
  const checks: Check[] = [];
  const series: Series[] = [];
  for (const aspect of variants(rig, ASPECTS)) {
    const bodies = [{ ...body, shape: { ...body.shape, max: [width, aspect * width] } }];
    const scene = prepare(rig, { ...columnScene, bodies });
    const last = (await run(rig, scene, ENDS)).at(-1)!;
    refuseMoving(last);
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

/**
 * Where the heap, averaged around its axis, thins to one grain. A limit in particles or cells would follow the heap's thin
 * edge further out on each finer grid, even if the heap were the same.
 */
function heapRadius(frame: Frame, cellSize: number): number {
  const zs = along(frame, 2);
  const depths: number[] = [];
  along(frame, 0).forEach((x, at) => {
    const ring = Math.floor(Math.hypot(x, zs[at]) / RING);
    depths[ring] = (depths[ring] ?? 0) + cellSize ** 3 / 8 / (Math.PI * (2 * ring + 1) * RING ** 2);
  });
  const last = depths.findLastIndex((depth) => depth >= GRAIN);
  return RING * (last + 0.5 + (depths[last] - GRAIN) / (depths[last] - (depths[last + 1] ?? 0)));
}

export const roundColumn: Case = async (rig) => {
  const { radius } = roundScene.bodies[0].shape;
  const points: Point[] = [];
  for (const factor of hasFinestGrids(rig) ? [2, 1, 0.5] : [2, 1]) {
    const scene = prepare({ ...rig, coarseness: factor * rig.coarseness }, roundScene);
    const last = (await run(rig, scene, ENDS)).at(-1)!;
    refuseMoving(last);
    points.push([radius / scene.cellSize, heapRadius(last, scene.cellSize) / radius - 1]);
  }
  const [[coarse, stunted], ...finer] = points;
  const name = (cells: number): string => `(R∞ − R₀) / R₀ at ${cells} cells`;
  const checks = [
    between(name(coarse), stunted, ROUND_RUNOUT, 0, 1.2 * ROUND_RUNOUT),
    ...finer.map(([cells, runout]) => within(name(cells), runout, ROUND_RUNOUT, 0.2)),
  ];
  if (finer.length > 1) checks.push(within('on the finest grid over the next', finer[1][1] / finer[0][1], 1, 0.1));
  return { checks };
};
