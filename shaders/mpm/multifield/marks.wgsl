// A wall has sides only where there is material on both. Particles near it mark the coarse cells around their foot on it
// with their side, and then each looks for a mark from the other side.
import constants::{FRAGMENTS, MARKS, NONE, SIDE_BITS};
import package::mpm::columns::{binned_word, binned_words, particle_words};
import package::mpm::grid::table::{BUCKET, RANK};

// A hash table with a byte for each coarse cell, and in that a bit for each side. It is clear between binnings.
@group(0) @binding(23) var<storage, read_write> marks: array<atomic<u32>, MARKS / 4>;

fn mark_bit(mark: u32, side: u32) -> u32 {
  return 1u << (8 * (mark % 4) + side);
}

fn has_mark(mark: u32, side: u32) -> bool {
  return (atomicLoad(&marks[mark / 4]) & mark_bit(mark, side)) != 0;
}

// `classify` has left each row's nearest wall, and if it has one the next nearest: each as its distance, its side and its mark.
fn side_at(row: u32, nearest: u32) -> u32 {
  var wall = nearest;
  for (var tried = 0u; tried < 2 && wall != NONE; tried++) {
    let side = wall / MARKS % (1u << SIDE_BITS);
    if has_mark(wall % MARKS, side ^ 1) {
      return side;
    }
    wall = binned_word(RANK, row);
  }
  return 0;
}

// The keys of the four rows from `first` on.
fn field_keys_of(first: u32) -> vec4u {
  var keys = vec4u(0);
  @if(FRAGMENTS_KEPT) { keys = particle_words(FRAGMENTS, first + vec4u(0, 1, 2, 3)) << vec4u(SIDE_BITS); }
  @if(DIVIDING_WALLS) {
    let walls = binned_words(BUCKET, first + vec4u(0, 1, 2, 3));
    keys += vec4u(side_at(first, walls.x), side_at(first + 1, walls.y), side_at(first + 2, walls.z), side_at(first + 3, walls.w));
  }
  return keys;
}
