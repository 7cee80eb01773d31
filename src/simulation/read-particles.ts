// The particles as `read` gives them, made from a backend's columns.
import type { Backend } from '../backends/backend.ts';
import { SiltError } from '../errors.ts';
import { mapNames } from '../math/records.ts';
import { ATTRIBUTES, DEFAULT_FIELDS, FIELD_NAMES, type AttributeName, type Column } from '../mpm/attributes.ts';
import { CELL_STEPS, fromGrid } from '../scene/lattice.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { displacementsFrom, type StartingPlaces } from './displacements.ts';
import type { ParticleField, Particles } from './simulator.ts';

function interleaved(scene: ResolvedScene, name: AttributeName, columns: Column[]): Column {
  if (columns.length === 1) return columns[0];
  const isPosition = ATTRIBUTES[name].type === 'position';
  const values = new (columns[0] instanceof Float32Array ? Float32Array : Float64Array)(
    columns.length * columns[0].length,
  );
  columns.forEach((column, axis) => {
    for (let index = 0, at = axis; index < column.length; index++, at += columns.length) {
      values[at] = isPosition ? fromGrid(scene, column[index] / CELL_STEPS, axis) : column[index];
    }
  });
  return values;
}

function refuseUntraced(scene: ResolvedScene, names: readonly AttributeName[]): void {
  const width = (name: AttributeName, traces: boolean): number => ATTRIBUTES[name].stored({ ...scene, traces }).length;
  for (const name of scene.traces ? [] : names.filter((each) => width(each, false) < width(each, true))) {
    const advice = 'Ask the adapter for higher limits, or raise cellSize.';
    throw new SiltError('limit-exceeded', `This device has no room for the ${name} of so many particles. ${advice}`);
  }
}

/** Fields that need the stress are worked out only if they are asked for. */
export async function readParticles<Field extends ParticleField>(
  scene: ResolvedScene,
  backend: Backend,
  fields: readonly Field[] = [],
  starts?: StartingPlaces,
): Promise<Particles<Field>> {
  const wanted: string[] = [...DEFAULT_FIELDS, ...fields];
  const all = (Object.keys(FIELD_NAMES) as AttributeName[]).filter((name) => wanted.includes(name));
  refuseUntraced(scene, all);
  const names = all.filter((name) => ATTRIBUTES[name].stored(scene).length > 0);
  const carried = fields.includes('attributes' as Field);
  const asked = carried ? [...names, 'attributes' as const] : names;
  const columns = await (backend.fields?.(asked) ?? backend.columns(asked));
  const values = mapNames(names, (name) => interleaved(scene, name, columns[name]));
  const onGpu = values.velocities instanceof Float32Array;
  if (all.includes('plasticStrains'))
    values.plasticStrains ??= new (onGpu ? Float32Array : Float64Array)(values.ids.length);
  if (names.includes('displacements'))
    values.displacements = values.displacements.map((cells) => cells * scene.cellSize);
  else if (all.includes('displacements'))
    values.displacements = displacementsFrom(starts!, values.ids, values.positions, onGpu);
  const attributes = carried && {
    attributes: Object.fromEntries(
      scene.attributes.map(({ name, first, defaults }) => [
        name,
        interleaved(scene, 'attributes', columns.attributes.slice(first, first + defaults.length)),
      ]),
    ),
  };
  return { count: values.ids.length, ...values, ...attributes } as unknown as Particles<Field>;
}
