import { MaterialLayout } from '../../generated/mpm.ts';
import { packNonEmpty } from '../../gpu/struct.ts';
import type { Material } from '../../materials/index.ts';
import { INELASTIC_VOLUMES } from '../../materials/model.ts';
import { averagingOf } from '../../mpm/average-constants.ts';
import type { Timing } from '../../mpm/cfl.ts';
import { restingOf } from '../../mpm/sleep/resting.ts';
import { usedMaterials, type ResolvedScene } from '../../scene/resolved.ts';

/** One material for each shader that the scene needs. */
function modelsOf(scene: ResolvedScene): Material[] {
  return [...new Map(usedMaterials(scene).map((material) => [material.shader, material])).values()];
}

/** The module that calls each material's `update`. It names only those in use, so no other is compiled. */
function dispatchModule(scene: ResolvedScene): string {
  const cases = modelsOf(scene).map(({ shader, parameters }, model, models) => {
    const module = `package::materials::${shader}`;
    const values = Object.keys(parameters).map((_, index) => `material.parameters[${index >> 2}][${index & 3}]`);
    const call = `return ${module}::update(${module}::Parameters(${values.join(', ')}), state, gradient, dt);`;
    return model < models.length - 1 ? `if material.model == ${model} { ${call} }` : call;
  });
  return `
    import package::materials::state::State;
    import package::mpm::layout::Material;
    fn update_material(material: Material, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f {
      ${cases.join('\n') || 'return mat3x3f();'}
    }`;
}

/** The shader modules that are made for a scene's materials, by path. */
export async function materialModules(device: GPUDevice, scene: ResolvedScene): Promise<Record<string, string>> {
  const modules: Record<string, string> = { 'materials/dispatch.wgsl': dispatchModule(scene) };
  for (const material of modelsOf(scene)) {
    if (!material.source) continue;
    const { customModule } = await import('./custom-material.ts');
    modules[`materials/${material.shader}.wgsl`] = await customModule(device, scene.dim, material);
  }
  return modules;
}

export function packMaterials(scene: ResolvedScene, timing: Timing): ArrayBuffer {
  const shaders = modelsOf(scene).map(({ shader }) => shader);
  const items = scene.materials.map((material, at) => {
    const { parameters, density, diffusivity, shader, deforms, relaxation, inelasticVolume, adapts } = material;
    return {
      density,
      diffusivity,
      deforms,
      relaxation,
      adapts,
      ...averagingOf(scene, timing, material),
      ...restingOf(scene, material),
      remembersShear: material.yieldStress !== undefined,
      yieldStress: material.yieldStress ?? 0,
      surfaceTension: material.surfaceTension ?? 0,
      present: scene.present.includes(at),
      parameters: Object.values(parameters),
      model: Math.max(shaders.indexOf(shader), 0),
      inelasticVolume: INELASTIC_VOLUMES.indexOf(inelasticVolume),
    };
  });
  return packNonEmpty(MaterialLayout, items);
}
