import package::math::basics::rotate;
import package::math::wide::{from_wide, high_part, to_wide};
import package::solver::bindings::{books, frame, parts, world};
import package::solver::walls::{near_count, near_part};

// What particles put on walls, as exact sums: force, torque, and the mass and inertia of those that touch a free body.
const ENTRIES = 8u;
// The first near parts of a tile are added up in workgroup memory, and booked once.
const TILE_SLOTS = 16u;
// Mass is booked as if under this share of the contact spring's full push.
const MASS_WEIGHT = 0x1p-12f;

var<workgroup> tile_ledger: array<atomic<u32>, 2 * ENTRIES * TILE_SLOTS>;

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
  if value == 0 {
    return;
  }
  let wide = to_wide(value);
  if slot >= TILE_SLOTS {
    add_to_wall(wall, entry, wide);
    return;
  }
  let at = 2 * (ENTRIES * slot + entry);
  let high = high_part(wide, atomicAdd(&tile_ledger[at], wide.x));
  if high != 0 {
    atomicAdd(&tile_ledger[at + 1], high);
  }
}

fn mass_acceleration() -> f32 {
  return MASS_WEIGHT * frame.contact_stiffness * frame.contact_radius;
}

// `slot` is the part's place in the tile's list, and `arm` runs from the wall's centre to the point of contact.
fn book(slot: u32, wall: u32, arm: vec3f, acceleration: vec3f, density: f32) {
  let force = (density * frame.ledger_scale) * acceleration;
  let torque = cross(arm, force);
  for (var axis = 0u; axis < 3; axis++) {
    add_entry(slot, wall, axis, force[axis]);
    add_entry(slot, wall, 3 + axis, torque[axis]);
  }
  if world.walls[wall].mass > 0 {
    let mass = density * frame.ledger_scale * mass_acceleration();
    let from_pivot = arm - rotate(world.walls[wall].rotation, world.walls[wall].pivot);
    add_entry(slot, wall, 6, mass);
    add_entry(slot, wall, 7, mass * dot(from_pivot, from_pivot));
  }
}

fn flush_ledger(tile: u32, thread: u32) {
  let slot = thread / ENTRIES;
  if slot < min(near_count(tile), TILE_SLOTS) {
    let wide = vec2u(atomicExchange(&tile_ledger[2 * thread], 0), atomicExchange(&tile_ledger[2 * thread + 1], 0));
    if any(wide != vec2u(0)) {
      add_to_wall(parts[near_part(tile, slot)].wall, thread % ENTRIES, wide);
    }
  }
}

fn take_entry(wall: u32, entry: u32) -> f32 {
  let at = 2 * (ENTRIES * wall + entry);
  return frame.ledger_unit * from_wide(vec2u(atomicExchange(&books.ledger[at], 0), atomicExchange(&books.ledger[at + 1], 0)));
}

fn take_load(wall: u32) -> Load {
  let force = vec3f(take_entry(wall, 0), take_entry(wall, 1), take_entry(wall, 2));
  let torque = vec3f(take_entry(wall, 3), take_entry(wall, 4), take_entry(wall, 5));
  return Load(force, torque, take_entry(wall, 6) / mass_acceleration(), take_entry(wall, 7) / mass_acceleration());
}
