// A nearly incompressible solid must not lock: particles side by side have about the same pressure.
import { between, type Case } from './case.ts';
import { along, greatest } from './measure.ts';
import rubberScene from './rubber.json' with { type: 'json' };
import { ENDS, prepare, run } from './run.ts';
import { inTheRound } from './transform.ts';

export const rubber: Case = async (rig) => {
  const greatestJump = async (poissonRatio: number): Promise<number> => {
    const materials = { rubber: { ...rubberScene.materials.rubber, poissonRatio } };
    const [first, { pressures }] = await run(
      rig,
      inTheRound(prepare(rig, { ...rubberScene, materials }), rig.dim),
      ENDS,
    );
    // Ids run along x, row by row.
    const jumps = along(first, 0).map((x, at, xs) =>
      x > xs[at - 1] ? Math.abs(pressures[at] - pressures[at - 1]) : 0,
    );
    return greatest(jumps) / 1000;
  };
  const [jump, usual] = [await greatestJump(rubberScene.materials.rubber.poissonRatio), await greatestJump(0.3)];
  return { checks: [between('greatest jump at ν = 0.49, against ν = 0.3 (kPa)', jump, usual, 0, 2 * usual)] };
};
