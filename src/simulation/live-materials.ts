// Checks what code gives to `setMaterial`.
import { checkArgument } from '../arguments.ts';
import { materialSchema, resolveMaterial, type MaterialInput } from '../materials/index.ts';
import { capillarySpeedOf, refuseSleepWithTension } from '../scene/capillarity.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { indexNamed, sceneError, validate } from '../scene/validate.ts';

/** What decides the columns and the shaders, with the fields that bring it, and a value that does next to nothing. */
const FROM_THE_START = [
  ['yieldStress', ['yieldStress', 'flowIndex'], '"yieldStress": 0'],
  ['surfaceTension', ['surfaceTension'], '"surfaceTension": 0'],
  ['cracks', ['strength'], 'a high "strength"'],
] as const;

function mergeMaterial(input: object, changes: object): Partial<MaterialInput> {
  const [before, after] = [input, changes] as { parameters?: object }[];
  const parameters = after.parameters && { parameters: { ...before.parameters, ...after.parameters } };
  return { ...before, ...after, ...parameters } as Partial<MaterialInput>;
}

/** Gives the fields of the scene that change, and `changes` merged into those that the material has had `earlier`. */
export function changeMaterial(
  { materials, context, input, sleep, cellSize }: ResolvedScene,
  name: string,
  changes: Partial<MaterialInput>,
  earlier: Partial<MaterialInput> = {},
): { fields: Partial<ResolvedScene>; merged: Partial<MaterialInput> } {
  const names = materials.map(({ name }) => name);
  const before = materials[indexNamed(name, names, 'materials', 'name')];
  checkArgument(typeof changes === 'object' && changes !== null, 'changes', 'an object', changes);
  const { type } = before;
  if ((changes.type ?? type) !== type) throw sceneError(`materials.${name}.type`, 'cannot change while it runs');
  const merged = mergeMaterial(earlier, changes);
  const whole = validate(materialSchema, mergeMaterial(input.materials![name], merged), ['materials', name]);
  // Whether it has F-bar decides what is stored and compiled, so that stays as it started.
  const after = { ...resolveMaterial(name, whole, context), locks: before.locks, history: before.history };
  for (const [trait, fields, start] of FROM_THE_START) {
    if (before[trait] !== undefined || after[trait] === undefined) continue;
    const field = fields.find((each) => each in changes);
    throw sceneError(`materials.${name}.${field}`, `cannot be added while it runs; give it ${start} in the scene`);
  }
  if (after.shader !== before.shader || after.deforms !== before.deforms) {
    throw sceneError(`materials.${name}`, 'keeps its type and model while it runs; change only its numbers');
  }
  const changed = materials.map((material) => (material === before ? after : material));
  const inputs = changed.map((material) => [material.name, material.input] as const);
  refuseSleepWithTension(sleep, inputs);
  return { fields: { materials: changed, capillarySpeed: capillarySpeedOf(inputs, cellSize) }, merged };
}
