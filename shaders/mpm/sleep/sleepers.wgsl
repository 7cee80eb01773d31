// Sleeping particles press on colliders as they did when they fell asleep. This gives the load of all the substeps of a
// binning interval. With the incompressible solver the colliders keep their own last load instead.
import constants::{AFFINE, ASLEEP, DIM, FRICTION_SPRINGS, ORDER, REST, SLEEP_STIFFNESS, TILE_PARTICLES, TILE_THREADS, VELOCITIES};
import package::mpm::bindings::{frame, materials, tiles, world};
import package::mpm::colliders::contact::{Contact, MovingParticle, resolve_contact};
import package::mpm::colliders::geometry::near_count;
import package::mpm::colliders::impulses::{flush_impulses, free_slots};
import package::mpm::columns::{binned_word, binned_words, particle_word, particle_words, set_particle_word};
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::particles::{always_flows, load_position, load_vector};
import package::mpm::sleep::carry::carry_out;
import package::mpm::sleep::rest::{FALLING_ASLEEP, is_calm};
import package::mpm::tiles::size_classes::SLEEPING_CLASS;

// A particle, and the stiffness that its contacts had.
struct Sleeper {
  row: u32,
  stiffness: f32,
}

// The few of a tile that may touch a collider. Listed, they all take one round of contact.
var<workgroup> pressing: array<Sleeper, TILE_PARTICLES>;
var<workgroup> pressing_count: atomic<u32>;

fn fall_asleep(row: u32) {
  let rest = particle_word(REST, row);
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

// A thread takes four particles at a time, so that their words wait for memory together.
fn visit_rows(tile: u32, first: u32, end: u32) {
  let wanted = first + TILE_THREADS * vec4u(0, 1, 2, 3);
  // Past the end it reads its first again, which no other thread writes.
  let places = select(vec4u(first), wanted, wanted < vec4u(end));
  let rows = binned_words(ORDER, places);
  let sleeping = particle_words(REST, rows) >= vec4u(ASLEEP);
  let stiffnesses = select(vec4f(frame.contact_stiffness), bitcast<vec4f>(particle_words(SLEEP_STIFFNESS, rows)), sleeping);
  let near = near_count(tile) > 0;
  for (var next = 0u; next < 4 && wanted[next] < end; next++) {
    if !sleeping[next] {
      fall_asleep(rows[next]);
    }
    @if(!PROJECTION)
    if near && stiffnesses[next] > 0 {
      pressing[atomicAdd(&pressing_count, 1)] = Sleeper(rows[next], stiffnesses[next]);
    }
  }
}

fn visit_tile(tile: u32, first: u32, end: u32, thread: u32) {
  for (var place = first; place < end; place += 4 * TILE_THREADS) {
    visit_rows(tile, place, end);
  }
  @if(!PROJECTION) {
    free_slots(thread);
    storageBarrier();
    workgroupBarrier();
    for (var at = thread; at < atomicLoad(&pressing_count); at += TILE_THREADS) {
      press(tile, pressing[at].row, pressing[at].stiffness);
    }
    storageBarrier();
    workgroupBarrier();
    flush_impulses(thread);
    atomicStore(&pressing_count, 0);
    workgroupBarrier();
  }
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = tiles.head.count + group.x; tile < tiles.head.class_ends[SLEEPING_CLASS]; tile += groups.x) {
    let first = tiles.items[tile].first + thread;
    let end = tiles.items[tile].first + tiles.items[tile].count;
    if near_count(tile) > 0 || (tiles.items[tile].near_moves & FALLING_ASLEEP) != 0 {
      visit_tile(tile, first, end, thread);
    }
    for (var place = first; place < end && tiles.head.in_place == 0; place += TILE_THREADS) {
      carry_out(binned_word(ORDER, place), place);
    }
  }
}
