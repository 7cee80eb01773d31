import type { FramePlan } from './plan.ts';
import type { ResolvedScene } from './resolve.ts';

/** Spring rate times the stable step squared. The sum with the material's own must stay under 4. */
const STIFFNESS = 0.5;
const DAMPING = 0.25;

/** In the first word of a grip: the particle is inside a wall, and is on its way out with no force. */
export const BURIED = 2 ** 100;

/** The constants of wall contact for one frame. Lengths are in cells. */
export interface ContactLaw {
  /** Half the particle spacing: a wall pushes on a particle that is nearer than this. */
  radius: number;
  /** m/s² for each cell of overlap. */
  stiffness: number;
  /** m/s² for each m/s of approach. */
  damping: number;
}

export function contactRadius({ spacing, cellSize }: ResolvedScene): number {
  return spacing / (2 * cellSize);
}

export function contactLaw(scene: ResolvedScene, { stableStep }: FramePlan): ContactLaw {
  return {
    radius: contactRadius(scene),
    stiffness: (STIFFNESS * scene.cellSize) / stableStep ** 2,
    damping: DAMPING / stableStep,
  };
}
