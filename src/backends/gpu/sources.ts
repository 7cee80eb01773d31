// Which shader modules a scene has, and which of their conditions hold. A page fetches only the modules that it needs.
import { backendsShaders } from '../../generated/backends.ts';
import { materialsShaders } from '../../generated/materials.ts';
import { mathShaders } from '../../generated/math.ts';
import { mpmShaders } from '../../generated/mpm.ts';
import { shapesShaders } from '../../generated/shapes.ts';
import { roundsToNearest } from '../../gpu/device.ts';
import { hasAveraging, hasFlip, hasSlip } from '../../mpm/cures.ts';
import { isPeriodic } from '../../mpm/grid/periodic.ts';
import { hasTension, isViscoplastic, usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';
import { openingNames } from '../../scene/study-schema.ts';
import { columnLayout } from './columns.ts';
import { materialModules } from './materials.ts';
import { samplingFor } from './pieces.ts';
import { shardModule, type Shards } from './shards.ts';

export function conditionsFor(device: GPUDevice, scene: ResolvedScene): Record<string, boolean> {
  const { widths } = columnLayout(scene);
  return {
    DEFORMATION_KEPT: widths.deformations > 0,
    PLASTIC_STRAINS_KEPT: widths.plasticStrains > 0,
    DISPLACEMENTS_KEPT: widths.displacements > 0,
    ...samplingFor(scene),
    ROUNDS_TO_NEAREST: roundsToNearest(device),
    AVERAGING: hasAveraging(scene),
    FLIP: hasFlip(scene),
    SLIP: hasSlip(scene),
    SLEEP: scene.sleep,
    TENSION: hasTension(scene),
    CRACKS: scene.materials.some(({ cracks }) => cracks),
    PERIODIC: isPeriodic(scene),
    ABSORBERS: scene.absorbers.length > 0,
    OPENINGS: openingNames(scene.input).length > 0,
    WALL_FUNCTION: scene.wallFunction,
    VISCOPLASTIC: isViscoplastic(scene),
    PROJECTION: scene.solver === 'incompressible',
    ...(scene.multifield && { MULTIFIELD: true, FRAGMENTS_KEPT: scene.keepsFragments }),
  };
}

export async function sourcesFor(
  device: GPUDevice,
  scene: ResolvedScene,
  shards: Shards,
  conditions: Record<string, boolean>,
): Promise<Record<string, string>> {
  const { AVERAGING, CRACKS, PERIODIC, PROJECTION, SLEEP, SLIP, TENSION, VISCOPLASTIC } = conditions;
  const hasSolids = scene.keepsFragments || usedMaterials(scene).some(({ type }) => type !== 'fluid');
  const fetched = await Promise.all([
    SLIP && import('../../generated/slip.ts').then(({ slipShaders }) => slipShaders),
    SLEEP && import('../../generated/sleep.ts').then(({ sleepShaders }) => sleepShaders),
    PERIODIC && import('../../generated/open.ts').then(({ openShaders }) => openShaders),
    VISCOPLASTIC && import('../../generated/viscoplastic.ts').then(({ viscoplasticShaders }) => viscoplasticShaders),
    CRACKS && import('../../generated/cracking.ts').then(({ crackingShaders }) => crackingShaders),
    (AVERAGING || PROJECTION || TENSION) &&
      import('../../generated/averaging.ts').then(({ averagingShaders }) => averagingShaders),
    hasSolids && import('../../generated/solids.ts').then(({ solidsShaders }) => solidsShaders),
    materialModules(device, scene),
  ]);
  const always = [mathShaders, shapesShaders, materialsShaders, mpmShaders, backendsShaders];
  return Object.assign({ 'mpm/shards.wgsl': shardModule(shards) }, ...always, ...fetched);
}
