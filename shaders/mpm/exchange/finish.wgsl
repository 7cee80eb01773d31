// Once G2P has written the particles back: gives them their attributes again, and carries out the reactions.
import constants::{
  ATTRIBUTES, ATTRIBUTE_WORDS, AVERAGING_THREADS, BINNED_ATTRIBUTES, NONE, OUTCOMES, POSITIONS, RETIRED
};
import package::mpm::bindings::tiles;
import package::mpm::columns::{binned_word, particle_word, set_particle_word};
import package::mpm::convert::{convert, remove_particle};
import package::mpm::tiles::rows::{listed_tiles, written_row};

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
      let place = tiles.items[tile].first + index;
      let row = written_row(place);
      for (var word = 0u; word < ATTRIBUTE_WORDS; word++) {
        set_particle_word(ATTRIBUTES + word, row, binned_word(BINNED_ATTRIBUTES + word, place));
      }
      @if(REACTIONS) {
        let outcome = binned_word(OUTCOMES, place);
        if outcome == tiles.items[tile].material || particle_word(POSITIONS, row) == RETIRED {
          continue;
        }
        if outcome == NONE {
          remove_particle(row);
        } else {
          convert(row, outcome);
        }
      }
    }
  }
}
