import package::math::basics::rotate;
import package::math::wide::{add_wide, from_wide, high_part, to_wide, widen};
import package::solver::bindings::{books, frame, parts, world};
import package::solver::walls::{near_count, near_part};

// What particles put on walls, as exact sums: force, mass, torque and inertia. Only a free body gets mass and inertia.
const ENTRIES = 8u;
// The first near parts of a tile are added up in workgroup memory, and booked once.
const TILE_SLOTS = 16u;
// Mass is booked as if under this share of the contact spring's full push.
const MASS_WEIGHT = 0x1p-12f;
// There a value is split at this bit. Neither half of a tile's sum can overflow, so no thread waits for a carry.
const SPLIT = 21u;
const LARGEST_SPLIT = 0x1p41f;

var<workgroup> tile_ledger: array<atomic<i32>, 2 * ENTRIES * TILE_SLOTS>;

// In newtons and kilograms, with arms in cells.
struct Load {
  force: vec3f,
  torque: vec3f,
  mass: f32,
  inertia: f32,
}

fn add_to_wall(wall: u32, entry: u32, wide: vec2u) {
  let at = 2 * (ENTRIES * wall + entry);
  let high = high_part(wide, atomicAdd(&books.ledger[at], wide.x));
  if high != 0 {
    atomicAdd(&books.ledger[at + 1], high);
  }
}

fn add_entry(slot: u32, wall: u32, entry: u32, value: f32) {
  if slot < TILE_SLOTS && abs(value) < LARGEST_SPLIT {
    let high = round(value / f32(1u << SPLIT));
    atomicAdd(&tile_ledger[2 * (ENTRIES * slot + entry)], i32(round(value - high * f32(1u << SPLIT))));
    atomicAdd(&tile_ledger[2 * (ENTRIES * slot + entry) + 1], i32(high));
  } else {
    add_to_wall(wall, entry, to_wide(value));
  }
}

// Visits only those that are not zero. Written out, the atomics would double a software driver's time to compile.
fn add_entries(slot: u32, wall: u32, linear: vec4f, angular: vec4f) {
  let bits = vec4u(linear != vec4f(0)) + 16 * vec4u(angular != vec4f(0));
  for (var left = dot(bits, vec4u(1, 2, 4, 8)); left != 0; left &= left - 1) {
    let entry = firstTrailingBit(left);
    let four = select(linear, angular, entry >= 4);
    let two = select(four.xy, four.zw, (entry & 2) != 0);
    add_entry(slot, wall, entry, select(two.x, two.y, (entry & 1) != 0));
  }
}

fn mass_acceleration() -> f32 {
  return MASS_WEIGHT * frame.contact_stiffness * frame.contact_radius;
}

// `slot` is the part's place in the tile's list, and `arm` runs from the wall's centre to the point of contact.
fn book(slot: u32, wall: u32, arm: vec3f, acceleration: vec3f, density: f32) {
  let force = (density * frame.ledger_scale) * acceleration;
  var mass = 0.0;
  var inertia = 0.0;
  if world.walls[wall].mass > 0 {
    let from_pivot = arm - rotate(world.walls[wall].rotation, world.walls[wall].pivot);
    mass = density * frame.ledger_scale * mass_acceleration();
    inertia = mass * dot(from_pivot, from_pivot);
  }
  add_entries(slot, wall, vec4f(force, mass), vec4f(cross(arm, force), inertia));
}

fn flush_ledger(tile: u32, thread: u32) {
  let slot = thread / ENTRIES;
  if slot < min(near_count(tile), TILE_SLOTS) {
    let low = atomicExchange(&tile_ledger[2 * thread], 0);
    let high = atomicExchange(&tile_ledger[2 * thread + 1], 0);
    let wide = add_wide(widen(low), bitcast<vec2u>(vec2i(high << SPLIT, high >> (32 - SPLIT))));
    if any(wide != vec2u(0)) {
      add_to_wall(parts[near_part(tile, slot)].wall, thread % ENTRIES, wide);
    }
  }
}

fn take_entry(wall: u32, entry: u32) -> vec2u {
  let at = 2 * (ENTRIES * wall + entry);
  return vec2u(atomicExchange(&books.ledger[at], 0), atomicExchange(&books.ledger[at + 1], 0));
}

fn take_entries(wall: u32, first: u32) -> vec4f {
  let wides = array(take_entry(wall, first), take_entry(wall, first + 1), take_entry(wall, first + 2), take_entry(wall, first + 3));
  return frame.ledger_unit * vec4f(from_wide(wides[0]), from_wide(wides[1]), from_wide(wides[2]), from_wide(wides[3]));
}

fn take_load(wall: u32) -> Load {
  let linear = take_entries(wall, 0);
  let angular = take_entries(wall, 4);
  return Load(linear.xyz, angular.xyz, linear.w / mass_acceleration(), angular.w / mass_acceleration());
}
