// The reaction of contact on each collider, as 64-bit integer sums of force, mass, torque and inertia.
// The mass and inertia are those of the particles that touch it, and only a free body gets them.
import constants::IMPULSE_ENTRIES;
import package::math::basics::rotate;
import package::math::wide::{add_wide, from_wide, high_part, to_wide, widen};
import package::mpm::bindings::{frame, pieces, totals, world};

// A work item sums a piece's entries in workgroup memory, unless another piece has taken its slot.
const SLOTS = 12u;
// Mass is summed as a force: its weight under this share of the contact spring's full push.
const MASS_WEIGHT = 0x1p-12f;
// In workgroup memory a value is split at this bit. Neither half of a tile's sum can overflow, so no thread waits for a carry.
const SPLIT = 21u;
const LARGEST_SPLIT = 0x1p41f;

var<workgroup> tile_impulses: array<atomic<i32>, 2 * IMPULSE_ENTRIES * SLOTS>;
// One more than the piece, or zero while the slot is free.
var<workgroup> slot_owners: array<atomic<u32>, SLOTS>;

// In newtons and kilograms, with arms in cells.
struct Load {
  force: vec3f,
  torque: vec3f,
  mass: f32,
  inertia: f32,
}

fn add_to_collider(collider: u32, entry: u32, wide: vec2u) {
  let at = 2 * (IMPULSE_ENTRIES * collider + entry);
  let high = high_part(wide, atomicAdd(&totals.impulses[at], wide.x));
  if high != 0 {
    atomicAdd(&totals.impulses[at + 1], high);
  }
}

fn add_entry(slot: u32, collider: u32, entry: u32, value: f32) {
  if slot < SLOTS && abs(value) < LARGEST_SPLIT {
    let high = round(value / f32(1u << SPLIT));
    atomicAdd(&tile_impulses[2 * (IMPULSE_ENTRIES * slot + entry)], i32(round(value - high * f32(1u << SPLIT))));
    atomicAdd(&tile_impulses[2 * (IMPULSE_ENTRIES * slot + entry) + 1], i32(high));
  } else {
    add_to_collider(collider, entry, to_wide(value));
  }
}

// Visits only those that are not zero. Written out, the atomics would double a software driver's time to compile.
fn add_entries(slot: u32, collider: u32, linear: vec4f, angular: vec4f) {
  let bits = vec4u(linear != vec4f(0)) + 16 * vec4u(angular != vec4f(0));
  for (var left = dot(bits, vec4u(1, 2, 4, 8)); left != 0; left &= left - 1) {
    let entry = firstTrailingBit(left);
    let four = select(linear, angular, entry >= 4);
    let two = select(four.xy, four.zw, (entry & 2) != 0);
    add_entry(slot, collider, entry, select(two.x, two.y, (entry & 1) != 0));
  }
}

fn mass_acceleration() -> f32 {
  return MASS_WEIGHT * frame.contact_stiffness * frame.contact_radius;
}

// Gives SLOTS if it has none. The totals are the same either way.
fn claim_slot(piece: u32) -> u32 {
  let slot = piece % SLOTS;
  var owner = atomicLoad(&slot_owners[slot]);
  if owner == 0 {
    let swap = atomicCompareExchangeWeak(&slot_owners[slot], 0, piece + 1);
    owner = select(swap.old_value, piece + 1, swap.exchanged);
  }
  return select(SLOTS, slot, owner == piece + 1);
}

// `arm` runs from the collider's centre to the point of contact.
fn add_impulse(piece: u32, collider: u32, arm: vec3f, acceleration: vec3f, density: f32) {
  let force = (density * frame.impulse_scale) * acceleration;
  var mass = 0.0;
  var inertia = 0.0;
  if world.colliders[collider].mass > 0 {
    let from_pivot = arm - rotate(world.colliders[collider].rotation, world.colliders[collider].pivot);
    mass = density * frame.impulse_scale * mass_acceleration();
    inertia = mass * dot(from_pivot, from_pivot);
  }
  add_entries(claim_slot(piece), collider, vec4f(force, mass), vec4f(cross(arm, force), inertia));
}

fn flush_impulses(thread: u32) {
  let slot = thread / IMPULSE_ENTRIES;
  if slot < SLOTS && atomicLoad(&slot_owners[slot]) != 0 {
    let low = atomicExchange(&tile_impulses[2 * thread], 0);
    let high = atomicExchange(&tile_impulses[2 * thread + 1], 0);
    let wide = add_wide(widen(low), bitcast<vec2u>(vec2i(high << SPLIT, high >> (32 - SPLIT))));
    if any(wide != vec2u(0)) {
      add_to_collider(pieces[atomicLoad(&slot_owners[slot]) - 1].collider, thread % IMPULSE_ENTRIES, wide);
    }
  }
}

fn free_slots(thread: u32) {
  if thread < SLOTS {
    atomicStore(&slot_owners[thread], 0);
  }
}

fn take_entry(collider: u32, entry: u32) -> vec2u {
  let at = 2 * (IMPULSE_ENTRIES * collider + entry);
  return vec2u(atomicExchange(&totals.impulses[at], 0), atomicExchange(&totals.impulses[at + 1], 0));
}

fn take_entries(collider: u32, first: u32) -> vec4f {
  let wides = array(take_entry(collider, first), take_entry(collider, first + 1), take_entry(collider, first + 2), take_entry(collider, first + 3));
  return frame.impulse_unit * vec4f(from_wide(wides[0]), from_wide(wides[1]), from_wide(wides[2]), from_wide(wides[3]));
}

fn take_load(collider: u32) -> Load {
  let linear = take_entries(collider, 0);
  let angular = take_entries(collider, 4);
  return Load(linear.xyz, angular.xyz, linear.w / mass_acceleration(), angular.w / mass_acceleration());
}
