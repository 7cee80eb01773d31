// A wall has sides only where there is material on both. Particles near it mark the coarse cells around their foot on it
// with their side, and then each looks for a mark from the other side.
import constants::{FRAGMENTS, MARKS, NONE, SIDE_BITS};
import package::mpm::columns::{binned_word, particle_word};
import package::mpm::grid::table::{BUCKET, RANK};

// A hash table with a byte for each coarse cell, and in that a bit for each side. It is clear between binnings.
@group(0) @binding(23) var<storage, read_write> marks: array<atomic<u32>, MARKS / 4>;

fn mark_bit(mark: u32, side: u32) -> u32 {
  return 1u << (8 * (mark % 4) + side);
}

fn has_mark(mark: u32, side: u32) -> bool {
  return (atomicLoad(&marks[mark / 4]) & mark_bit(mark, side)) != 0;
}

// `classify` has left the two nearest walls of each row, each as its distance, its side and its mark.
fn field_key_of(row: u32) -> u32 {
  var key = 0u;
  @if(FRAGMENTS_KEPT) { key = particle_word(FRAGMENTS, row) << SIDE_BITS; }
  @if(DIVIDING_WALLS)
  for (var column = BUCKET; column <= RANK; column++) {
    let wall = binned_word(column, row);
    let side = wall / MARKS % (1u << SIDE_BITS);
    if wall == NONE || has_mark(wall % MARKS, side ^ 1) {
      return key + select(side, 0, wall == NONE);
    }
  }
  return key;
}
