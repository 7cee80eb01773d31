// Sleeping particles press on colliders as they did when they fell asleep. This gives the load of all the substeps of a
// binning interval. With the incompressible solver the colliders keep their own last load instead.
import constants::{AFFINE, ASLEEP, DIM, FRICTION_SPRINGS, ORDER, REST, SLEEP_STIFFNESS, TILE_THREADS, VELOCITIES};
import package::mpm::bindings::{frame, materials, tiles, world};
import package::mpm::colliders::contact::{Contact, MovingParticle, resolve_contact};
import package::mpm::colliders::geometry::near_count;
import package::mpm::colliders::impulses::{flush_impulses, free_slots};
import package::mpm::columns::{binned_word, particle_word, set_particle_word};
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::particles::{always_flows, load_position, load_vector};
import package::mpm::sleep::carry::carry_out;
import package::mpm::sleep::rest::is_calm;
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// Gives the stiffness that its contacts had, or zero if it is known to have none.
fn fall_asleep(row: u32) -> f32 {
  let rest = particle_word(REST, row);
  if rest >= ASLEEP {
    return bitcast<f32>(particle_word(SLEEP_STIFFNESS, row));
  }
  for (var entry = 0u; entry < DIM * DIM; entry++) {
    set_particle_word(AFFINE + entry, row, 0);
  }
  // One that a user's dispatch has just woken keeps its velocity for the next interval.
  if is_calm(rest) {
    for (var axis = 0u; axis < DIM; axis++) {
      set_particle_word(VELOCITIES + axis, row, 0);
    }
    set_particle_word(REST, row, rest + ASLEEP);
    set_particle_word(SLEEP_STIFFNESS, row, bitcast<u32>(frame.contact_stiffness));
  }
  return frame.contact_stiffness;
}

@if(!PROJECTION)
fn press(tile: u32, row: u32, stiffness: f32) {
  let material = &materials[tiles.items[tile].material];
  let origin = origin_of(tiles.items[tile].key);
  let weight = f32(world.clock.interval_length) * stiffness / frame.contact_stiffness;
  var contact = Contact(vec3f(0), load_vector(FRICTION_SPRINGS, row), vec3f(0), mat3x3f(), vec4f(0));
  let local = cells_from(origin, load_position(row));
  let fluid = always_flows(*material);
  resolve_contact(&contact, MovingParticle(tile, origin, local, vec3f(0), 0, weight * (*material).density, 0, fluid, fluid, (*material).yield_stress > 0));
  // Most touch nothing, and will not while they sleep.
  if all(abs(contact.push) + abs(contact.q[0]) + abs(contact.q[1]) + abs(contact.q[2]) == vec3f(0)) {
    set_particle_word(SLEEP_STIFFNESS, row, 0);
  }
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = tiles.head.count + group.x; tile < tiles.head.class_ends[SLEEPING_CLASS]; tile += groups.x) {
    @if(!PROJECTION) {
      free_slots(thread);
      workgroupBarrier();
    }
    let first = tiles.items[tile].first;
    for (var place = first + thread; place < first + tiles.items[tile].count; place += TILE_THREADS) {
      let row = binned_word(ORDER, place);
      let stiffness = fall_asleep(row);
      @if(!PROJECTION)
      if near_count(tile) > 0 && stiffness > 0 {
        press(tile, row, stiffness);
      }
      carry_out(row, place);
    }
    @if(!PROJECTION) {
      workgroupBarrier();
      flush_impulses(thread);
      workgroupBarrier();
    }
  }
}
