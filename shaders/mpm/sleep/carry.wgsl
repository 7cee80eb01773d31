// G2P writes the particles back in block order, so sleepers must make way. That would cost more than all else in a scene
// that mostly sleeps, and so most of its binning intervals leave each particle in its row.
import constants::{CARRIED_VELOCITIES, MATERIALS, ORDER, VELOCITIES};
import package::mpm::bindings::tiles;
import package::mpm::columns::{binned_word, particle_word, set_binned_word, set_particle_word};
import package::mpm::particles::{Motion, load_vector, store_motion, store_vector};
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// For a kernel that reads the particles, unless they stay in place.
fn carry_out(row: u32, place: u32) {
  for (var column = 0u; column < ORDER; column++) {
    set_binned_word(column, place, particle_word(column, row));
  }
  store_vector(CARRIED_VELOCITIES, place, load_vector(VELOCITIES, row));
}

// For every thread of one that writes them.
fn carry_back(group: u32, groups: u32, thread: u32, threads: u32) {
  let end = select(tiles.head.class_ends[SLEEPING_CLASS], 0, tiles.head.in_place != 0);
  for (var tile = tiles.head.count + group; tile < end; tile += groups) {
    let first = tiles.items[tile].first;
    for (var place = first + thread; place < first + tiles.items[tile].count; place += threads) {
      for (var column = 0u; column < ORDER; column++) {
        set_particle_word(column, place, binned_word(column, place));
      }
      set_particle_word(MATERIALS, place, tiles.items[tile].material);
      store_motion(place, Motion(load_vector(CARRIED_VELOCITIES, place), mat3x3f()));
    }
  }
}
