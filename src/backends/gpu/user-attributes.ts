import type { UserAttribute } from '../../scene/attributes.ts';

const typeOf = (width: number): string => (width === 1 ? 'f32' : width <= 4 ? `vec${width}f` : `array<f32, ${width}>`);

/** The shader module through which users' dispatches see the scene's attributes, each under its name. */
export function attributesModule(attributes: readonly UserAttribute[]): string {
  const members = attributes.map(({ name, defaults }) => `${name}: ${typeOf(defaults.length)},`);
  const numbers = attributes.flatMap(({ name, defaults }) =>
    defaults.map((_, at) => `values.${name}${defaults.length > 1 ? `[${at}]` : ''}`),
  );
  return `
    import constants::ATTRIBUTES;
    import package::mpm::finite::is_finite;
    import package::mpm::bindings::totals;
    import package::mpm::columns::{particle_word, set_particle_word};
    struct Attributes { ${members.join(' ')} }
    fn load_attributes(row: u32) -> Attributes {
      var values = Attributes();
      ${numbers.map((number, at) => `${number} = bitcast<f32>(particle_word(ATTRIBUTES + ${at}, row));`).join(' ')}
      return values;
    }
    fn store_number(at: u32, row: u32, value: f32) {
      if is_finite(value) { set_particle_word(ATTRIBUTES + at, row, bitcast<u32>(clamp(value, -1e30, 1e30))); }
      else { atomicAdd(&totals.counters.refused_changes, 1); }
    }
    fn store_attributes(row: u32, values: Attributes) {
      ${numbers.map((number, at) => `store_number(${at}, row, ${number});`).join(' ')}
    }`;
}
