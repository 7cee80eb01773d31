import { SiltError } from '../errors.ts';
import type { ParticleField } from './simulator.ts';
import { suggest } from './validate.ts';

export const STRESS_FIELDS = ['pressures', 'volumeRatios', 'vonMises'] as const;

const FIELDS: readonly ParticleField[] = ['ids', 'positions', 'velocities', 'materials', ...STRESS_FIELDS];

/** Those of the fields asked for that have to be worked out from the stress. */
export function stressFieldsAmong(fields: readonly ParticleField[] = []): (typeof STRESS_FIELDS)[number][] {
  const unknown = fields.find((field) => !FIELDS.includes(field));
  if (unknown !== undefined) {
    throw new SiltError('invalid-argument', `Particles have no field "${unknown}"; ${suggest(unknown, FIELDS)}`);
  }
  return STRESS_FIELDS.filter((field) => fields.includes(field));
}
