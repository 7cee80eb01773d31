import constants::{DIM, TILE_THREADS};
import package::grid::grades::{MOST_IN_LIGHT_TILE, tiles_for};
import package::math::basics::largest;
import package::solver::bindings::{frame, materials, tiles, world};
import package::solver::jobs::MOST_SEATS;
import package::solver::nodes::{fastest_node, fastest_velocity};
import package::solver::stencil::LARGEST_WEIGHT;
import package::solver::sums::{NOTE_PEAK, NOTE_REFERENCE, NOTE_UNITS, note, set_sum, write_note};
import package::solver::walls::{near_count, near_part, wall_speed_at};

// The fixed-point scale of a tile's sums. A pack knows all its impulses before it scatters the first. Any other tile
// must foresee them.

// What a particle scatters in a substep is at most its last impulse, which may grow by itself, and what the nodes
// and walls around it can add: under the substep plan, no more than this many times their speed.
const PEAK_GROWTH = 4.0;
const SPEED_GROWTH = 24.0;
// The most that `ROUNDER` can round.
const LARGEST_TERM = 4194303.0;

// What a tile's particles report. Floats that are not negative keep their order as bits, and a maximum does not depend
// on the order of threads.
struct Report {
  peak: atomic<u32>,
  lines: atomic<u32>,
  // In a pack: how many they are, and along each axis the velocity of one of them.
  particles: atomic<u32>,
  reference: array<atomic<u32>, 3>,
}

var<workgroup> reports: array<Report, MOST_SEATS>;
var<workgroup> range_bound: atomic<u32>;

// How a group's speeds and weights become integers. Every tile of the group arrives at the same one.
struct Scale {
  // Subtracted from every velocity, so that rounding cannot slow a body that moves as one.
  reference: vec3f,
  range: f32,
  velocity: f32,
  weight: f32,
}

fn group_tiles(tile: u32) -> u32 {
  return tiles_for(tiles.items[tile].group_particles);
}

fn raise_range(range: f32) {
  if bitcast<u32>(range) > atomicLoad(&range_bound) {
    atomicMax(&range_bound, bitcast<u32>(range));
  }
}

// The peak that this substep writes, and the one that the last wrote. `load` and `scatter` share a substep.
fn peak_note(back: u32) -> u32 {
  return NOTE_PEAK + ((world.clock.substeps + back) & 1);
}

// The range that the last peak of one of a tile's group calls for.
fn sibling_range(tile: u32, sibling: u32) -> f32 {
  let other = tiles.items[tile].group_first + min(sibling, group_tiles(tile) - 1);
  @if(GATHERS) { return PEAK_GROWTH * note(other, peak_note(1)).x; }
  @else { return 1.01 * note(other, peak_note(0)).x; }
}

fn foresee_range(tile: u32, thread: u32, first_range: f32) {
  raise_range(first_range);
  for (var sibling = thread + TILE_THREADS; sibling < group_tiles(tile); sibling += TILE_THREADS) {
    raise_range(sibling_range(tile, sibling));
  }
  @if(GATHERS)
  if tiles.items[tile].near_moves != 0 {
    for (var index = thread; index < near_count(tile); index += TILE_THREADS) {
      raise_range(SPEED_GROWTH * wall_speed_at(near_part(tile, index), tiles.items[tile].key));
    }
  }
}

fn clear_report(seat: u32) {
  atomicStore(&reports[seat].peak, 0);
  atomicStore(&reports[seat].lines, 0);
  atomicStore(&reports[seat].particles, 0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    atomicStore(&reports[seat].reference[axis], 0);
  }
}

// Gives a particle its place among them.
fn join_report(seat: u32) -> u32 {
  return atomicAdd(&reports[seat].particles, 1);
}

fn reported_particles(seat: u32) -> u32 {
  return atomicLoad(&reports[seat].particles);
}

fn report_peak(seat: u32, peak: f32) {
  if bitcast<u32>(peak) > atomicLoad(&reports[seat].peak) {
    atomicMax(&reports[seat].peak, bitcast<u32>(peak));
  }
}

fn report_lines(seat: u32, lines: u32) {
  if (lines & ~atomicLoad(&reports[seat].lines)) != 0 {
    atomicOr(&reports[seat].lines, lines);
  }
}

fn report_velocity(seat: u32, velocity: vec3f) {
  for (var axis = 0u; axis < u32(DIM); axis++) {
    atomicMax(&reports[seat].reference[axis], bitcast<u32>(velocity[axis]));
  }
}

fn touched_lines(seat: u32) -> u32 {
  return atomicLoad(&reports[seat].lines);
}

fn scale_for(reference: vec3f, range: f32, particles: u32) -> Scale {
  let widened = max(range, frame.least_range) * frame.headroom;
  // However the group's particles fall on the nodes, no sum passes 2^31.
  let weight = min(LARGEST_TERM, 2.14e9 / f32(particles)) * (0.999 / LARGEST_WEIGHT);
  return Scale(reference, widened, weight / widened, weight);
}

fn foreseen_scale(tile: u32) -> Scale {
  var reference = vec3f(0);
  @if(GATHERS) { reference = fastest_velocity(); }
  let range = max(bitcast<f32>(atomicLoad(&range_bound)), SPEED_GROWTH * largest(abs(reference)));
  return scale_for(reference, range, tiles.items[tile].group_particles);
}

// Peaks in a pack are measured from rest, so the reference is no larger than they.
fn reported_scale(seat: u32) -> Scale {
  var reference = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    reference[axis] = bitcast<f32>(atomicLoad(&reports[seat].reference[axis]));
  }
  return scale_for(reference, 2.02 * bitcast<f32>(atomicLoad(&reports[seat].peak)), MOST_IN_LIGHT_TILE);
}

fn note_peak(tile: u32) {
  write_note(tile, peak_note(0), vec4f(bitcast<f32>(atomicLoad(&reports[0].peak))));
}

fn note_scale(tile: u32, seat: u32, scale: Scale) {
  let density = materials[tiles.items[tile].material].density;
  let units = vec3f(density / scale.velocity, density / scale.weight, frame.particle_fill / scale.weight);
  write_note(tile, NOTE_UNITS, vec4f(units, f32(group_tiles(tile))));
  set_sum(tile, NOTE_REFERENCE, vec4i(bitcast<vec3i>(scale.reference), bitcast<i32>(touched_lines(seat))));
}

fn forget_range() {
  atomicStore(&range_bound, 0);
  @if(GATHERS) { atomicStore(&fastest_node, 0); }
}
