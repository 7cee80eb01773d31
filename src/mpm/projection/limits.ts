// What the host must know of the incompressible solver before it loads it: the longest step, and the work in one.
import { vec3 } from 'gl-matrix';
import { flowSpeed } from '../../materials/elasticity.ts';
import { presentMaterials, type ResolvedScene } from '../../scene/resolved.ts';

/** Cells that a particle at the speed bound crosses in a step. The flow itself is about three times slower. */
const LONG_COURANT = 3;
/** A derived bound, and the cells that it crosses, are this much more. Thin jets are safe at that, and need no shorter step. */
export const JET_ROOM = 1.5;
/** Of √(Δx / g). The shortest wave on a surface is stable up to about 1. */
const GRAVITY_STEP = 0.35;
/** Of Δx² / ν. Viscosity and pressure are solved apart, so a thick liquid flows too fast in longer steps. */
export const VISCOUS_STEP = 32;
/** Cells that a shear wave crosses in a step, in a liquid with a yield stress. */
const SHEAR_COURANT = 0.45;
/** Of √(ρ Δx³ / σ). */
const CAPILLARY_STEP = 0.7;
/** From this Reynolds number of a cell on, the transfers smooth a flow more than its viscosity does. */
const INVISCID_REYNOLDS = 1000;
/** The cells of the coarsest level across the liquid. In 3D a level costs more, and helps less. */
const COARSEST_SPAN = { 2: 2, 3: 4 };
/** Where 3D would have more levels than this, it goes without its coarsest. That one costs more than the iterations it saves. */
const FEW_LEVELS = 4;
/** The coarsest level then has cells of 256. */
export const MOST_GRID_LEVELS = 9;
/** In a step, viscosity reaches only a few cells, so coarser levels would do nothing for its solve. */
export const VISCOUS_LEVELS = 2;
/** The free bodies that one cell's pressure is solved with. Any more feel it only afterwards. */
export const BODIES_PER_CELL = 2;

/** A limit on the step, and what in the scene sets it. That of the speed bound has no owner. */
interface LongestStep {
  seconds: number;
  owner?: string;
  path?: string;
}

export function longestStep(scene: ResolvedScene, speedLimit: number): LongestStep {
  const { cellSize, gravity, maxSpeed } = scene;
  const limits: LongestStep[] = [
    { seconds: (LONG_COURANT * (maxSpeed === undefined ? JET_ROOM : 1) * cellSize) / speedLimit },
    { seconds: GRAVITY_STEP * Math.sqrt(cellSize / vec3.length(gravity)), owner: 'gravity' },
    ...presentMaterials(scene).flatMap(({ name, density, diffusivity, waveSpeed, surfaceTension = 0 }) => {
      const owner = `materials.${name}`;
      return [
        { seconds: (VISCOUS_STEP * cellSize ** 2) / diffusivity, owner, path: `${owner}.viscosity` },
        { seconds: (SHEAR_COURANT * cellSize) / waveSpeed, owner, path: `${owner}.yieldStress` },
        {
          seconds: CAPILLARY_STEP * Math.sqrt((density * cellSize ** 3) / surfaceTension),
          owner,
          path: `${owner}.surfaceTension`,
        },
      ];
    }),
  ];
  return limits.reduce((shortest, each) => (each.seconds < shortest.seconds ? each : shortest));
}

/** Whether a step solves for viscosity. */
export function isViscous(scene: ResolvedScene): boolean {
  const inviscid = (flowSpeed(scene.context) * scene.cellSize) / INVISCID_REYNOLDS;
  return scene.solver === 'incompressible' && presentMaterials(scene).some(({ diffusivity }) => diffusivity > inviscid);
}

/** Whether liquid sticks to a free body. */
export function hasGrip({ colliders }: ResolvedScene): boolean {
  return colliders.some(({ body, boundary }) => body && boundary === 'stick');
}

/** Levels of the multigrid: enough for a few cells of the coarsest to span the largest body, or a cube of all the liquid. */
export function levelCount({ dim, cellSize, bodies, particlesPerCell }: ResolvedScene, room: number): number {
  const cells = bodies.reduce(
    (most, { shape: { bounds } }) =>
      Math.max(most, ...bounds.max.slice(0, dim).map((high, axis) => (high - bounds.min[axis]) / cellSize)),
    (room / particlesPerCell) ** (1 / dim),
  );
  const levels = Math.max(Math.ceil(Math.log2(cells / COARSEST_SPAN[dim])), 1) + 1;
  return Math.min(levels - Number(dim === 3 && levels > FEW_LEVELS), MOST_GRID_LEVELS);
}
