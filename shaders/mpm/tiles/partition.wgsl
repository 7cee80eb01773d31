// Orders a tile's particles for the transfers. No result depends on that order.
import constants::{CELL, NEED_BOUND, ORDER, RELEASE, SEPARATE, TILE_PARTICLES, TILE_THREADS};
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::columns::{binned_word, particle_position, set_binned_word};
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::stencil::place_stencil;
import package::mpm::tiles::work_items::{Lane, WorkItem};
import package::mpm::tiles::workgroup::STRIDES;

// In a word of ORDER.
const NEAR_COLLIDERS = 1u << 31;
// Of workgroup memory. Threads that add to one bank at the same time must wait for each other.
const BANKS = 32u;

var<workgroup> reordered: array<u32, TILE_PARTICLES>;
// For each particle, its rank in its bank and then that bank.
var<workgroup> turns: array<u32, TILE_PARTICLES>;
// The particles in each bank: of those that stay clear, and then of the others.
var<workgroup> in_bank: array<atomic<u32>, 2 * BANKS>;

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

// A particle's place among those like it, when the banks take turns.
fn place_of(turn: u32, near: bool) -> u32 {
  var place = 0u;
  for (var bank = 0u; bank < BANKS; bank++) {
    place += min(atomicLoad(&in_bank[select(0, BANKS, near) + bank]), (turn + BANKS - 1 - bank) / BANKS);
  }
  return place;
}

// Marks the particles that could touch a collider before the next binning. A single tile also puts them last, so that
// few subgroups pay for contact, and gives the threads of a subgroup particles whose stencils start in different banks.
fn partition_tile(work: WorkItem, lane: Lane) {
  let first = tiles.items[lane.tile].first;
  for (var index = lane.index; index < lane.count; index += TILE_THREADS) {
    let source = binned_word(ORDER, first + index);
    let position = particle_position(source);
    let near = !stays_clear(lane.tile, position);
    set_binned_word(ORDER, first + index, source | select(0, NEAR_COLLIDERS, near));
    if !work.batched {
      let bank = dot(place_stencil(position - origin_of(tiles.items[lane.tile].key) * CELL).node, STRIDES) % BANKS;
      turns[index] = BANKS * atomicAdd(&in_bank[select(0, BANKS, near) + bank], 1) + bank;
    }
  }
  if work.batched {
    return;
  }
  workgroupBarrier();
  for (var index = lane.index; index < lane.count; index += TILE_THREADS) {
    let marked = binned_word(ORDER, first + index);
    let place = place_of(turns[index], marked >= NEAR_COLLIDERS);
    reordered[select(place, lane.count - 1 - place, marked >= NEAR_COLLIDERS)] = marked;
  }
  workgroupBarrier();
  // Each thread writes the rows that it read, and will read again.
  for (var index = lane.index; index < lane.count; index += TILE_THREADS) {
    set_binned_word(ORDER, first + index, reordered[index]);
  }
  if lane.index < 2 * BANKS {
    atomicStore(&in_bank[lane.index], 0);
  }
}
