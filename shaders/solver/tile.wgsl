import constants::{DIM, TILE_THREADS};
import package::grid::blocks::{BLOCK_NODES, BLOCK_SIDE, TILE_NODES, corner_offset, node_in_block};
import package::math::basics::largest;
import package::solver::bindings::{
  NOTE_PEAK, NOTE_REFERENCE, NOTE_UNITS, TILE_STRIDE, frame, materials, nodes, note, sums, tiles, world
};
import package::solver::stencil::{
  LARGEST_TERM, LARGEST_WEIGHT, PLANE, STRIDES, node_velocity, tile_fills, tile_sums, tile_velocities
};
import package::solver::walls::{near_count, near_part, wall_speed_at};

// What a particle scatters in a substep is at most its last impulse, which may grow by itself, and what the nodes
// and walls around it can add: under the substep plan, no more than this many times their speed.
const PEAK_GROWTH = 4.0;
const SPEED_GROWTH = 24.0;
// Low bits of `fastest_node` that say where it is.
const PLACE_MASK = 1023u;

// Floats that are not negative keep their order as bits, and a maximum does not depend on the order of threads.
var<workgroup> fastest_node: atomic<u32>;
var<workgroup> range_bound: atomic<u32>;
var<workgroup> tile_peak: atomic<u32>;

// How a group's speeds and weights become integers. Every tile of the group arrives at the same one.
struct Scale {
  // Subtracted from every velocity, so that rounding cannot slow a body that moves as one.
  reference: vec3f,
  range: f32,
  velocity: f32,
  weight: f32,
}

fn place_in_tile(index: u32) -> u32 {
  return dot(corner_offset(index / BLOCK_NODES) * BLOCK_SIDE + node_in_block(index % BLOCK_NODES), STRIDES);
}

fn load_nodes(tile: u32, thread: u32) {
  var fastest = 0u;
  for (var index = thread; index < TILE_NODES; index += TILE_THREADS) {
    let node = nodes[tiles.items[tile].blocks[index / BLOCK_NODES] * BLOCK_NODES + index % BLOCK_NODES];
    let at = place_in_tile(index);
    for (var axis = 0u; axis < DIM; axis++) {
      tile_velocities[axis * PLANE + at] = node[axis];
    }
    @if(WRITES_HOME) { tile_fills[at] = node.w; }
    fastest = max(fastest, (bitcast<u32>(largest(abs(node.xyz))) & ~PLACE_MASK) | at);
  }
  @if(SCATTERS)
  if fastest > atomicLoad(&fastest_node) {
    atomicMax(&fastest_node, fastest);
  }
}

// The peak that this substep writes, and the one that the last wrote. `load` and `scatter` share a substep.
fn peak_note(back: u32) -> u32 {
  return NOTE_PEAK + ((world.clock.substeps + back) & 1);
}

fn bound_range(tile: u32, thread: u32) {
  let item = &tiles.items[tile];
  for (var sibling = thread; sibling < (*item).group_tiles; sibling += TILE_THREADS) {
    @if(GATHERS) let peak = PEAK_GROWTH * note((*item).group_first + sibling, peak_note(1)).x;
    @else let peak = 1.01 * note((*item).group_first + sibling, peak_note(0)).x;
    atomicMax(&range_bound, bitcast<u32>(peak));
  }
  @if(GATHERS)
  for (var index = thread; index < near_count(tile); index += TILE_THREADS) {
    atomicMax(&range_bound, bitcast<u32>(SPEED_GROWTH * wall_speed_at(near_part(tile, index), (*item).key)));
  }
}

fn choose_scale(tile: u32) -> Scale {
  var range = max(bitcast<f32>(atomicLoad(&range_bound)), frame.least_range);
  var reference = vec3f(0);
  @if(GATHERS) {
    reference = node_velocity(atomicLoad(&fastest_node) & PLACE_MASK);
    range = max(range, SPEED_GROWTH * largest(abs(reference)));
  }
  // However the group's particles fall on the nodes, no sum passes 2^31.
  let weight = min(LARGEST_TERM, 2.14e9 / f32(tiles.items[tile].group_particles)) * (0.999 / LARGEST_WEIGHT);
  return Scale(reference, range, weight / range, weight);
}

fn raise_peak(peak: f32) {
  if bitcast<u32>(peak) > atomicLoad(&tile_peak) {
    atomicMax(&tile_peak, bitcast<u32>(peak));
  }
}

fn write_note(tile: u32, which: u32, value: vec4f) {
  sums[tile * TILE_STRIDE + which] = bitcast<vec4i>(value);
}

fn write_peak(tile: u32) {
  write_note(tile, peak_note(0), vec4f(bitcast<f32>(atomicExchange(&tile_peak, 0))));
}

fn take_sum(at: u32) -> i32 {
  let sum = atomicLoad(&tile_sums[at]);
  atomicStore(&tile_sums[at], 0);
  return sum;
}

// Writes the tile out whole, and clears it for the next. No other tile writes there, so nothing needs a global atomic.
fn flush_sums(tile: u32, thread: u32, scale: Scale) {
  for (var index = thread; index < TILE_NODES; index += TILE_THREADS) {
    let at = place_in_tile(index);
    var sum = vec4i(0, 0, 0, take_sum(at));
    for (var axis = 0u; axis < DIM; axis++) {
      sum[axis] = take_sum((axis + 1) * PLANE + at);
    }
    sums[tile * TILE_STRIDE + index] = sum;
  }
  if thread == 0 {
    let item = &tiles.items[tile];
    let density = materials[(*item).material].density;
    let units = vec4f(density / scale.velocity, density / scale.weight, frame.particle_fill / scale.weight, 0);
    write_note(tile, NOTE_UNITS, select(vec4f(0), units, tile + 1 == (*item).group_first + (*item).group_tiles));
    write_note(tile, NOTE_REFERENCE, vec4f(scale.reference, 0));
    atomicStore(&range_bound, 0);
    @if(GATHERS) { atomicStore(&fastest_node, 0); }
  }
}
