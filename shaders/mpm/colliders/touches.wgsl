// What touches the colliders that report it, at the end of each binning interval. A particle strikes one if it touches it,
// or will within another such interval.
import constants::{
  AVERAGING_THREADS, COLLIDER_RANGE, MATERIAL_COUNT, NEED_CONTACT, NONE, RETIRED, TOUCH_RANGE, TOUCH_UNITS, VELOCITIES
};
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for, piece_velocity};
import package::mpm::colliders::layout::Touch;
import package::mpm::columns::particle_position;
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::particles::particle_vector;
import package::mpm::tiles::rows::{listed_tiles, written_row};

// For each collider, one for each material.
@group(0) @binding(23) var<storage, read_write> touches: array<Touch>;

@if(!CLEARS)
fn measure(tile: u32, row: u32) {
  let position = particle_position(row);
  let origin = origin_of(tiles.items[tile].key);
  let time = f32(world.clock.interval_substeps) * frame.dt;
  // A collider's pieces are listed together.
  var counted = NONE;
  for (var index = 0u; index < near_count(tile) && position.x != RETIRED; index++) {
    let piece = near_piece(tile, index);
    let collider = pieces[piece].collider;
    if world.colliders[collider].reports_touches == 0 {
      continue;
    }
    let arm = arm_to(collider, origin, cells_from(origin, position));
    let surface = piece_surface_for(piece, arm, NEED_CONTACT, COLLIDER_RANGE);
    let approach = dot(piece_velocity(piece, arm) - particle_vector(VELOCITIES, row), surface.normal);
    let speed = select(0, approach, approach > 0);
    if surface.distance >= min(TOUCH_RANGE + speed * time / frame.cell_size, COLLIDER_RANGE) {
      continue;
    }
    let touch = &touches[collider * MATERIAL_COUNT + tiles.items[tile].material];
    if bitcast<u32>(speed) > atomicLoad(&(*touch).speed) {
      atomicMax(&(*touch).speed, bitcast<u32>(speed));
    }
    if surface.distance < TOUCH_RANGE && counted != collider {
      let share = u32(round(TOUCH_UNITS * time / frame.duration));
      if atomicAdd(&(*touch).count[0], share) > ~share {
        atomicAdd(&(*touch).count[1], 1);
      }
      counted = collider;
    }
  }
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(CLEARS)
  for (var at = thread; at < frame.collider_count * MATERIAL_COUNT && frame.duration > 0; at += AVERAGING_THREADS) {
    atomicStore(&touches[at].count[0], 0);
    atomicStore(&touches[at].count[1], 0);
    atomicStore(&touches[at].speed, 0);
  }
  @if(!CLEARS)
  for (var tile = group.x; tile < listed_tiles() && frame.settling == 0; tile += groups.x) {
    for (var index = thread; index < tiles.items[tile].count && near_count(tile) > 0; index += AVERAGING_THREADS) {
      measure(tile, written_row(tiles.items[tile].first + index));
    }
  }
}
