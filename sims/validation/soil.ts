// Ground under its own weight.
import type { Scene } from 'silt-mpm';
import { between, GRAVITY, variants, within, type Case, type Check, type Point, type Series } from './case.ts';
import { greatest, interpolate, mean } from './measure.ts';
import { drive, prepare } from './run.ts';
import slopeScene from '../studies/slope.json' with { type: 'json' };

export const soilColumn: Case = async (rig) => {
  const [density, height] = [2000, 10];
  const checks: Check[] = [];
  const series: Series[] = [
    { label: 'ρ g z', reference: 'formula', points: [0, height].map((z) => [z, (density * GRAVITY * z) / 1000]) },
  ];
  for (const poissonRatio of variants(rig, [0.3, 0.49])) {
    const column: Scene = {
      ...{
        dim: 2,
        cellSize: 0.25,
        settle: true,
        periodic: { x: [0, 2] },
        materials: { soil: { type: 'elastic', density, youngModulus: 5e7, poissonRatio } },
      },
      bodies: [{ material: 'soil', shape: { type: 'box', min: [0, 0], max: [2, height] } }],
      colliders: [{ shape: { type: 'box', min: [0, 0], max: [2, 2 * height] }, container: true, boundary: 'slip' }],
    };
    const read = await drive(rig, prepare(rig, column), async ({ simulation, advance }) => {
      await advance(0.1);
      return simulation.read({ fields: ['stresses'] });
    });
    const all = Array.from(read.ids, (_, at) => ({
      depth: height - read.positions[rig.dim * at + 1],
      across: -read.stresses[6 * at],
      down: -read.stresses[6 * at + 1],
    }));
    const inner = all.filter(({ depth }) => depth > 0.2 * height && depth < 0.9 * height);
    for (const [way, share] of [
      ['down', 1],
      ['across', poissonRatio / (1 - poissonRatio)],
    ] as const) {
      const label = `${way === 'down' ? 'σv' : 'σh'}, ν = ${poissonRatio}`;
      const worst = greatest(inner.map((each) => Math.abs(each[way] / (share * density * GRAVITY * each.depth) - 1)));
      checks.push(between(`worst particle's error of ${label}`, worst, 0, 0, 0.05));
      const points = all.map((each): Point => [each.depth, each[way] / 1000]).sort(([a], [b]) => a - b);
      series.push({ label, points: points.filter((_, at) => at % Math.ceil(points.length / 80) === 0) });
    }
  }
  return { checks, plot: { x: 'depth (m)', y: 'stress (kPa)', series } };
};

/** m/s. The slope has failed once its mass moves this fast, as a root mean square, and stays so. */
const FAILING_SPEED = 0.02;

/** In 3D the slope is endless across. */
export const safety: Case = (rig) =>
  drive(rig, prepare(rig, { ...slopeScene, periodic: {} }), async ({ simulation, advance }) => {
    const { events, materials, duration, fps } = slopeScene;
    const factors = events.map(({ time, duration, setMaterial }): Point => [
      time + duration,
      materials.soil.cohesion / setMaterial.cohesion,
    ]);
    const points: Point[] = [];
    await advance(factors[0][0]);
    for (let time = factors[0][0]; time < duration && (points.at(-1)?.[1] ?? 0) < 5 * FAILING_SPEED; time += 1 / fps) {
      await advance(1 / fps);
      const { count, velocities } = await simulation.read();
      const squares = Array.from(velocities).reduce((sum, speed) => sum + speed ** 2, 0);
      points.push([interpolate(factors, time + 1 / fps), Math.sqrt(squares / count)]);
    }
    const { positions, plasticStrains } = await simulation.read({ fields: ['plasticStrains'] });
    // Half way along the face, the band lies deep under it.
    const column = Array.from(plasticStrains, (strain, at) => [
      positions[rig.dim * at],
      positions[rig.dim * at + 1],
      strain,
    ]).filter(([x]) => Math.abs(x - 17) < 1);
    const strainsAt = (isThere: (y: number) => boolean): number[] =>
      column.filter(([, y]) => isThere(y)).map(([, , strain]) => strain);
    const checks = [
      within('factor of safety', points.findLast(([, speed]) => speed < FAILING_SPEED)![0], 1.4, 0.05),
      between(
        'plastic strain over the band, as a share of its own',
        mean(strainsAt((y) => y > 5)) / greatest(strainsAt((y) => y < 4)),
        0,
        0,
        0.1,
      ),
    ];
    return {
      checks,
      plot: {
        x: 'factor by which the strength is reduced',
        y: 'speed (m/s)',
        series: [{ label: 'root mean square', points }],
      },
    };
  });
