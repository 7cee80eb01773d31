// The kernels of surface tension. This module is loaded only for a scene that needs it.
import { allOf } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import type { Compile } from './solver.ts';

export { tensionShaders } from '../../generated/tension.ts';
export { TENSION_CONSTANTS } from '../../mpm/tension/constants.ts';

export function compileTension(compile: Compile): Promise<Record<'neighbours' | 'pull', Kernel>> {
  return allOf({
    neighbours: compile('bin: neighbours', 'mpm/tension/neighbours'),
    pull: compile('surface tension', 'mpm/tension/tension', { UPDATES_GRID: true }),
  });
}
