// For kernels that visit the particles of all tiles, awake or not, beside the transfers.
import constants::ORDER;
import package::mpm::bindings::tiles;
import package::mpm::columns::binned_word;
import package::mpm::tiles::partition::NEAR_COLLIDERS;
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

fn listed_tiles() -> u32 {
  return tiles.head.class_ends[SLEEPING_CLASS];
}

// Where the particle at a place in block order was at the binning, and where G2P has put it.
fn source_row(place: u32) -> u32 {
  return binned_word(ORDER, place) & ~NEAR_COLLIDERS;
}

fn written_row(place: u32) -> u32 {
  return select(place, source_row(place), tiles.head.in_place != 0);
}
