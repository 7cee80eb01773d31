import constants::{NEED_BOUND, ORDER, RELEASE, SEPARATE, TILE_PARTICLES, TILE_THREADS};
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::columns::{binned_word, particle_position, set_binned_word};
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::tiles::work_items::{Lane, WorkItem};

// In a word of ORDER.
const NEAR_COLLIDERS = 1u << 31;

var<workgroup> reordered: array<u32, TILE_PARTICLES>;
var<workgroup> placed: array<atomic<u32>, 2>;

fn stays_clear(tile: u32, position: vec3u) -> bool {
  let origin = origin_of(tiles.items[tile].key);
  var clear = true;
  for (var index = 0u; index < near_count(tile); index++) {
    let piece = near_piece(tile, index);
    let collider = pieces[piece].collider;
    @if(WALL_FUNCTION) let range = RELEASE * frame.contact_radius;
    @else let range = select(RELEASE, 1, world.colliders[collider].boundary == SEPARATE) * frame.contact_radius;
    let reach = range + f32(1 + world.colliders[collider].moves) * frame.interval_travel;
    let arm = arm_to(collider, origin, cells_from(origin, position));
    clear &= piece_surface_for(piece, arm, NEED_BOUND, reach).distance > reach;
  }
  return clear;
}

// Marks the particles that could touch a collider before the next binning. A single tile also puts them last, so
// that few subgroups pay for contact.
fn partition_tile(work: WorkItem, lane: Lane) {
  if !work.batched && near_count(work.first) == 0 {
    return;
  }
  let first = tiles.items[lane.tile].first;
  for (var index = lane.index; index < lane.count; index += TILE_THREADS) {
    let source = binned_word(ORDER, first + index);
    let clear = stays_clear(lane.tile, particle_position(source));
    let marked = source | select(NEAR_COLLIDERS, 0, clear);
    if work.batched {
      set_binned_word(ORDER, first + index, marked);
    } else {
      let place = atomicAdd(&placed[u32(clear)], 1);
      reordered[select(lane.count - 1 - place, place, clear)] = marked;
    }
  }
  if work.batched {
    return;
  }
  workgroupBarrier();
  // Each thread writes the rows that it read, and will read again.
  for (var index = lane.index; index < lane.count; index += TILE_THREADS) {
    set_binned_word(ORDER, first + index, reordered[index]);
  }
  if lane.index < 2 {
    atomicStore(&placed[lane.index], 0);
  }
}
