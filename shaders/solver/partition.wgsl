import constants::{ORDER, TILE_PARTICLES, TILE_THREADS};
import package::grid::blocks::{cells_from, origin_of};
import package::grid::columns::{home_position, set_sorted_word, sorted_word};
import package::solver::bindings::{frame, parts, tiles, world};
import package::solver::contact::{RELEASE, SEPARATE};
import package::solver::jobs::{Job, Seat};
import package::solver::walls::{arm_to, near_count, near_part, part_surface};

// In a word of ORDER.
const NEAR_WALLS = 1u << 31;

var<workgroup> reordered: array<u32, TILE_PARTICLES>;
var<workgroup> placed: array<atomic<u32>, 2>;

fn stays_clear(tile: u32, position: vec3u) -> bool {
  let origin = origin_of(tiles.items[tile].key);
  var clear = true;
  for (var index = 0u; index < near_count(tile); index++) {
    let part = near_part(tile, index);
    let wall = parts[part].wall;
    let range = select(RELEASE, 1, world.walls[wall].boundary == SEPARATE) * frame.contact_radius;
    let reach = range + f32(1 + world.walls[wall].moves) * frame.run_travel;
    clear &= part_surface(part, arm_to(wall, origin, cells_from(origin, position))).distance > reach;
  }
  return clear;
}

// Marks the particles that could touch a wall during this run. A tile that is not in a pack also puts them last, so
// that few subgroups pay for contact.
fn partition_tile(job: Job, seat: Seat) {
  if !job.packed && near_count(job.first) == 0 {
    return;
  }
  let first = tiles.items[seat.tile].first;
  for (var index = seat.index; index < seat.count; index += TILE_THREADS) {
    let source = sorted_word(ORDER, first + index);
    let clear = stays_clear(seat.tile, home_position(source));
    let marked = source | select(NEAR_WALLS, 0, clear);
    if job.packed {
      set_sorted_word(ORDER, first + index, marked);
    } else {
      let place = atomicAdd(&placed[u32(clear)], 1);
      reordered[select(seat.count - 1 - place, place, clear)] = marked;
    }
  }
  if job.packed {
    return;
  }
  workgroupBarrier();
  // Each thread writes the rows that it read, and will read again.
  for (var index = seat.index; index < seat.count; index += TILE_THREADS) {
    set_sorted_word(ORDER, first + index, reordered[index]);
  }
  if seat.index < 2 {
    atomicStore(&placed[seat.index], 0);
  }
}
