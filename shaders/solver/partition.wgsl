import constants::{ORDER, TILE_PARTICLES, TILE_THREADS};
import package::grid::blocks::{cells_from, origin_of};
import package::grid::columns::{home_position, set_sorted_word, sorted_word};
import package::solver::bindings::{frame, parts, tiles, world};
import package::solver::contact::{RELEASE, SEPARATE};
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

// Marks the particles that could touch a wall during this run, and puts them last, so that few subgroups pay for contact.
fn partition_tile(tile: u32, thread: u32) {
  if near_count(tile) == 0 {
    return;
  }
  let first = tiles.items[tile].first;
  let count = tiles.items[tile].count;
  for (var index = thread; index < count; index += TILE_THREADS) {
    let source = sorted_word(ORDER, first + index);
    if stays_clear(tile, home_position(source)) {
      reordered[atomicAdd(&placed[0], 1)] = source;
    } else {
      reordered[count - 1 - atomicAdd(&placed[1], 1)] = source | NEAR_WALLS;
    }
  }
  workgroupBarrier();
  // Each thread writes the rows that it read, and will read again.
  for (var index = thread; index < count; index += TILE_THREADS) {
    set_sorted_word(ORDER, first + index, reordered[index]);
  }
  if thread < 2 {
    atomicStore(&placed[thread], 0);
  }
}
