// Particles cannot enter the gap under a free body that rests on a collider, but real liquid does, and presses there. So once a
// frame, such a body's seepage is drawn toward what its load lacks of Archimedes' force. The mass that it displaces follows
// from its wet sides alone, by the divergence theorem: ∮ ρ x·n dA / (dim − 1), with x and n at right angles to gravity.
import constants::{AVERAGING_THREADS, DIM, HISTORY, LEAST_LEVELNESS, NEED_CONTACT, RETIRED, RIM_RANGE, TOUCH_RANGE};
import package::math::wide::{from_wide, to_wide};
import package::mpm::bindings::{frame, materials, pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::colliders::impulses::{add_to_collider, take_entry};
import package::mpm::columns::{particle_position, particle_word};
import package::mpm::grid::blocks::{cells_from, origin_of};
import package::mpm::tiles::rows::{listed_tiles, written_row};

// The sums borrow the collider impulses, which are zero between intervals. A rim has pressures, and then their squares.
const DISPLACED = 0u;
const WEIGHTS = 1u;
const DENSITIES = 2u;
const SOLIDS = 3u;
const RIM_UNDER = 4u;
const RIM_OVER = 6u;
const UNITS = 1024.0;

fn add(collider: u32, entry: u32, value: f32) {
  add_to_collider(collider, entry, to_wide(UNITS * value));
}

fn take(collider: u32, entry: u32) -> f32 {
  return from_wide(take_entry(collider, entry)) / UNITS;
}

fn measure_wetness(tile: u32, piece: u32, row: u32, up: vec3f) {
  let position = particle_position(row);
  let origin = origin_of(tiles.items[tile].key);
  let collider = pieces[piece].collider;
  let arm = arm_to(collider, origin, cells_from(origin, position));
  if position.x == RETIRED {
    return;
  }
  let surface = piece_surface_for(piece, arm, NEED_CONTACT, 1);
  let material = materials[tiles.items[tile].material];
  if surface.distance >= 1 || surface.distance < 0 {
    return;
  }
  if material.deforms != 0 {
    add(collider, SOLIDS, f32(surface.distance < TOUCH_RANGE));
    return;
  }
  let foot = arm - surface.distance * surface.normal;
  let weight = 2 * (1 - surface.distance);
  add(collider, DISPLACED, material.density * weight * (dot(foot, surface.normal) - dot(foot, up) * dot(surface.normal, up)));
  add(collider, WEIGHTS, weight);
  add(collider, DENSITIES, material.density * weight);
  var pressure = bitcast<f32>(particle_word(HISTORY, row));
  @if(!PROJECTION) { pressure *= -material.modulus; }
  for (var index = 0u; index < near_count(tile) && surface.distance < RIM_RANGE && pressure > 0; index++) {
    let other = pieces[near_piece(tile, index)].collider;
    let beside = piece_surface_for(near_piece(tile, index), arm_to(other, origin, cells_from(origin, position)), NEED_CONTACT, 1);
    let facing = dot(beside.normal, up);
    let bears = facing > LEAST_LEVELNESS || (facing < -LEAST_LEVELNESS && world.colliders[other].mass > 0);
    if other != collider && beside.distance < RIM_RANGE && bears {
      add(collider, select(RIM_UNDER, RIM_OVER, facing < 0), pressure / UNITS);
      add(collider, select(RIM_UNDER, RIM_OVER, facing < 0) + 1, pressure * pressure / UNITS);
    }
  }
}

@if(WRITES_WORLD)
fn seep(index: u32, up: vec3f, g: f32) {
  let collider = &world.colliders[index];
  let density = take(index, DENSITIES) / max(take(index, WEIGHTS), 1);
  let volume = frame.particle_fill * frame.cell_size * frame.cell_size * select(1, frame.cell_size, DIM == 3);
  let displaced = min(take(index, DISPLACED) * volume / (DIM - 1), (*collider).most_displaced * density);
  let sums = max(vec2f(take(index, RIM_UNDER), take(index, RIM_OVER)), vec2f(1 / UNITS));
  let pressures = vec2f(take(index, RIM_UNDER + 1), take(index, RIM_OVER + 1)) / sums;
  if take(index, SOLIDS) > 0 || (*collider).mass == 0 || any((*collider).hinge != vec3f(0)) || g == 0 {
    (*collider).seepage = 0;
    return;
  }
  let borne = dot((*collider).force, up) * frame.duration / (g * f32(world.clock.interval_substeps) * frame.dt);
  // No more than the rim's pressure could give, on half the body's surface. A film in the gap has little, and counts little.
  let limits = pressures * ((*collider).mass / (2 * (*collider).mass_per_area * frame.cell_size * g));
  // Slowly enough to average the ringing of the liquid out.
  let share = 1 - exp(-frame.duration * sqrt(g / frame.cell_size));
  (*collider).seepage = clamp((*collider).seepage + share * (displaced - borne), -limits.y, limits.x);
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  if frame.settling != 0 || frame.duration == 0 || tiles.head.ready == 0 {
    return;
  }
  let g = length(frame.gravity);
  let up = -frame.gravity / max(g, 1e-30);
  @if(WRITES_WORLD)
  for (var collider = thread; collider < frame.collider_count; collider += AVERAGING_THREADS) {
    seep(collider, up, g);
  }
  @if(!WRITES_WORLD)
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    for (var near = 0u; near < near_count(tile); near++) {
      let piece = near_piece(tile, near);
      let count = select(0, tiles.items[tile].count, world.colliders[pieces[piece].collider].mass > 0);
      for (var index = thread; index < count; index += AVERAGING_THREADS) {
        measure_wetness(tile, piece, written_row(tiles.items[tile].first + index), up);
      }
    }
  }
}
