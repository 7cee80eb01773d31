// Changes a particle's material. It keeps its volume, so its mass changes with the density, and that is counted.
// It starts unstressed. If it gets heavier it keeps its momentum, and otherwise its velocity, so it gains no energy.
import constants::{DEFORMATIONS, DENSITY_UNITS, FRAGMENTS, HISTORY, MATERIALS, ORDER, POSITIONS, REST, RETIRED};
import package::math::wide::{add_wide, high_part, negate_wide, to_wide};
import package::mpm::bindings::{materials, totals};
import package::mpm::columns::particle_word;
import package::mpm::multifield::keys::is_firm;
import package::mpm::particles::{Motion, load_motion, store_motion, store_word};
import package::mpm::sleep::rest::is_calm;

fn convert(row: u32, material: u32) {
  let before = materials[particle_word(MATERIALS, row)].density;
  let after = materials[material].density;
  let motion = load_motion(row);
  let share = min(before / after, 1);
  store_motion(row, Motion(share * motion.velocity, share * motion.affine));
  store_word(MATERIALS, row, material);
  // The incompressible solver keeps the pressure in the history, which is no matter of the material.
  @if(PROJECTION) let first = u32(DEFORMATIONS);
  @else let first = u32(HISTORY);
  // What melts joins all other material.
  @if(FRAGMENTS_KEPT) let fragment = select(0, particle_word(FRAGMENTS, row), is_firm(material));
  for (var column = first; column < ORDER; column++) {
    store_word(column, row, 0);
  }
  @if(FRAGMENTS_KEPT) { store_word(FRAGMENTS, row, fragment); }
  let counters = &totals.counters;
  let one = vec2u(1, 0);
  atomicAdd(&(*counters).converted[1], high_part(one, atomicAdd(&(*counters).converted[0], 1)));
  let change = add_wide(to_wide(floor(DENSITY_UNITS * after)), negate_wide(to_wide(floor(DENSITY_UNITS * before))));
  atomicAdd(&(*counters).density_change[1], high_part(change, atomicAdd(&(*counters).density_change[0], change.x)));
}

fn remove_particle(row: u32) {
  store_word(POSITIONS, row, RETIRED);
  atomicAdd(&totals.counters.removed, 1);
  // One that was calm may have borne others.
  @if(SLEEP) { atomicAdd(&totals.counters.undermined, u32(is_calm(particle_word(REST, row)))); }
}
