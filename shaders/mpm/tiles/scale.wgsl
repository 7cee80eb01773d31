import constants::{DIM, FIELDS, TILE_THREADS};
import package::math::basics::largest;
import package::math::lanes::with_lane;
import package::mpm::bindings::{frame, materials, tiles, world};
import package::mpm::colliders::geometry::{collider_speed_at, near_count, near_piece};
import package::mpm::stencil::LARGEST_WEIGHT;
import package::mpm::tiles::node_cache::{fastest_node, fastest_velocity};
import package::mpm::tiles::size_classes::{MOST_IN_SMALL_TILE, tiles_for};
import package::mpm::tiles::sums::{META_PEAK, META_REFERENCE, META_UNITS, metadata_at, set_sum, write_metadata};
import package::mpm::tiles::work_items::{MAX_BATCH_TILES, field_of};

// The fixed-point scale of a tile's sums. A batch knows all its impulses before P2G adds the first. A single tile
// must predict them.

// What a particle gives the grid in a substep is at most its last impulse, which may grow by itself, and what the nodes
// and colliders around it can add: under the CFL condition, no more than this many times their speed.
const PEAK_GROWTH = 4.0;
const SPEED_GROWTH = 24.0;
// The most that `ROUNDER` can round.
const LARGEST_TERM = 4194303.0;

// What a tile's particles report. Floats that are not negative keep their order as bits, and a maximum does not depend
// on the order of threads.
struct Report {
  peak: atomic<u32>,
  lines: atomic<u32>,
  // In a batch: how many they are, and along each axis the velocity of one of them.
  particles: atomic<u32>,
  reference: array<atomic<u32>, 3>,
}

var<workgroup> reports: array<Report, MAX_BATCH_TILES>;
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

// The peak that this substep writes, and the one that the last wrote. `reorder` and `p2g` share a substep.
fn peak_slot(back: u32) -> u32 {
  return META_PEAK + ((world.clock.substeps + back) & 1);
}

// The range that the last peak of one of a tile's group calls for.
fn sibling_range(tile: u32, sibling: u32) -> f32 {
  let other = tiles.items[tile].group_first + min(sibling, group_tiles(tile) - 1);
  @if(G2P) { return PEAK_GROWTH * metadata_at(other, peak_slot(1)).x; }
  @else { return 1.01 * metadata_at(other, peak_slot(0)).x; }
}

fn predict_range(tile: u32, thread: u32, first_range: f32) {
  raise_range(first_range);
  for (var sibling = thread + TILE_THREADS; sibling < group_tiles(tile); sibling += TILE_THREADS) {
    raise_range(sibling_range(tile, sibling));
  }
  @if(G2P)
  if tiles.items[tile].near_moves != 0 {
    for (var index = thread; index < near_count(tile); index += TILE_THREADS) {
      raise_range(SPEED_GROWTH * collider_speed_at(near_piece(tile, index), tiles.items[tile].key));
    }
  }
}

fn clear_report(lane: u32) {
  atomicStore(&reports[lane].peak, 0);
  atomicStore(&reports[lane].lines, 0);
  atomicStore(&reports[lane].particles, 0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    atomicStore(&reports[lane].reference[axis], 0);
  }
}

// Gives a particle its place among them.
fn join_report(lane: u32) -> u32 {
  return atomicAdd(&reports[lane].particles, 1);
}

fn reported_particles(lane: u32) -> u32 {
  return atomicLoad(&reports[lane].particles);
}

fn report_peak(lane: u32, peak: f32) {
  if bitcast<u32>(peak) > atomicLoad(&reports[lane].peak) {
    atomicMax(&reports[lane].peak, bitcast<u32>(peak));
  }
}

fn report_lines(lane: u32, lines: u32) {
  if (lines & ~atomicLoad(&reports[lane].lines)) != 0 {
    atomicOr(&reports[lane].lines, lines);
  }
}

fn report_velocity(lane: u32, velocity: vec3f) {
  for (var axis = 0u; axis < u32(DIM); axis++) {
    atomicMax(&reports[lane].reference[axis], bitcast<u32>(velocity[axis]));
  }
}

fn touched_lines(lane: u32) -> u32 {
  return atomicLoad(&reports[lane].lines);
}

// However a group's particles fall on the nodes, no sum passes 2^31.
fn weight_scale(particles: u32) -> f32 {
  return min(LARGEST_TERM, 2.14e9 / f32(particles)) * (0.999 / LARGEST_WEIGHT);
}

fn scale_for(reference: vec3f, range: f32, particles: u32) -> Scale {
  let widened = max(range, frame.least_range) * frame.headroom;
  let weight = weight_scale(particles);
  return Scale(reference, widened, weight / widened, weight);
}

fn predicted_scale(tile: u32) -> Scale {
  var reference = vec3f(0);
  @if(G2P) { reference = fastest_velocity(); }
  let range = max(bitcast<f32>(atomicLoad(&range_bound)), SPEED_GROWTH * largest(abs(reference)));
  return scale_for(reference, range, tiles.items[tile].group_particles);
}

// Peaks in a batch are measured from rest, so the reference is no larger than they.
fn measured_scale(lane: u32) -> Scale {
  var reference = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    reference = with_lane(reference, axis, bitcast<f32>(atomicLoad(&reports[lane].reference[axis])));
  }
  return scale_for(reference, 2.02 * bitcast<f32>(atomicLoad(&reports[lane].peak)), MOST_IN_SMALL_TILE);
}

fn write_peak(tile: u32) {
  write_metadata(tile, peak_slot(0), vec4f(bitcast<f32>(atomicLoad(&reports[0].peak))));
}

fn write_scale(tile: u32, lane: u32, scale: Scale) {
  let density = materials[tiles.items[tile].material].density;
  let units = vec3f(density / scale.velocity, density / scale.weight, frame.particle_fill / scale.weight);
  write_metadata(tile, META_UNITS, vec4f(units, f32(FIELDS * group_tiles(tile) + field_of(tile))));
  set_sum(tile, META_REFERENCE, vec4i(bitcast<vec3i>(scale.reference), bitcast<i32>(touched_lines(lane))));
}

fn reset_range() {
  atomicStore(&range_bound, 0);
  @if(G2P) { atomicStore(&fastest_node, 0); }
}
