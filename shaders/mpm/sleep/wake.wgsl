// Decides at each binning which blocks are awake: those with a particle that is not calm, their neighbours, and those
// near a collider that moves. A material that does not sleep in parts is awake wherever it is, if it is anywhere.
// With the incompressible solver all sleep or none do, since one solve joins all the liquid.
import constants::{BLOCK_SIDE, DIM, FIRM_MATERIALS, LEAST_SPEED, LEAST_SPIN, MATERIAL_COUNT, NEED_BOUND, STENCIL_REACH, THREADS};
import package::mpm::bindings::{frame, materials, pieces, totals, world};
import package::mpm::colliders::geometry::{TILE_CENTER, arm_to, is_playing, piece_surface_for};
import package::mpm::columns::capacity;
import package::mpm::grid::allocate::{is_occupied, particles_in};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, listed_key, neighbour_offset, origin_of, pack_key};
import package::mpm::grid::table::{DISTURBED, RESTLESS, WOKEN, grid_counters, has_unrest, slots};
import package::mpm::multifield::keys::is_firm;

fn is_active(index: u32) -> bool {
  let collider = &world.colliders[index];
  if (*collider).moves == 0 {
    return false;
  }
  let oscillates = any((*collider).amplitude != vec3f(0)) || any((*collider).angle != vec3f(0));
  let has_motion_left = (*collider).prescribed != 0 && ((*collider).segment < (*collider).last_segment || oscillates);
  let speed = length((*collider).own_velocity + (*collider).sweep_velocity);
  let spin = length((*collider).own_spin + (*collider).sweep_spin);
  return (*collider).mass > 0 || has_motion_left || is_playing(index) || speed > LEAST_SPEED * frame.cell_size || spin > LEAST_SPIN;
}

// Whether an active collider could act on the nodes that the block's tile would hold still.
fn is_disturbed(key: u32, corner: u32) -> bool {
  let reach = (f32(BLOCK_SIDE) / 2 + 0.5) * sqrt(f32(DIM)) + STENCIL_REACH + frame.interval_travel;
  var found = frame.sleeps == 0 || world.clock.disturbances != frame.disturbances + atomicLoad(&totals.counters.undermined);
  for (var piece = corner; piece < frame.piece_count && !found; piece += CORNERS) {
    let collider = pieces[piece].collider;
    let arm = arm_to(collider, origin_of(key), TILE_CENTER);
    found = is_active(collider) && piece_surface_for(piece, arm, NEED_BOUND, reach).distance < reach;
  }
  return found;
}

// The threads of a block's corners share out its neighbours, and the colliders' pieces.
fn wake_corner(slot: u32, corner: u32) {
  let key = atomicLoad(&slots[slot].owner) - 1;
  let disturbed = is_disturbed(key, corner);
  var woken = disturbed || (atomicLoad(&slots[slot].unrest) & RESTLESS) != 0;
  for (var at = corner; at < NEIGHBOURS && !woken; at += CORNERS) {
    woken = has_unrest(listed_key(key + pack_key(neighbour_offset(at)) - pack_key(vec3u(1))), RESTLESS);
  }
  if !woken {
    return;
  }
  atomicOr(&slots[slot].unrest, WOKEN | select(0, DISTURBED, disturbed));
  for (var material = 0u; material < MATERIAL_COUNT; material++) {
    let stirred = &grid_counters.stirred[material / 32];
    let bit = 1u << (material % 32);
    @if(PROJECTION) let spreads = true;
    @else let spreads = materials[material].sleeps_in_parts == 0 && particles_in(slot, material) > 0;
    if spreads && (atomicLoad(stirred) & bit) == 0 {
      atomicOr(stirred, bit);
      // The search for fragments must see all of a piece, whatever it is made of.
      @if(MULTIFIELD)
      if is_firm(material) {
        atomicOr(&grid_counters.stirred[0], FIRM_MATERIALS[0]);
        atomicOr(&grid_counters.stirred[1], FIRM_MATERIALS[1]);
      }
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index < capacity.table * CORNERS; index += groups.x * THREADS) {
    if is_occupied(index / CORNERS) {
      wake_corner(index / CORNERS, index % CORNERS);
    }
  }
}
