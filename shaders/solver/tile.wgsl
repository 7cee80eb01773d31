import constants::{DIM, TILE_THREADS};
import package::grid::blocks::{BLOCK_NODES, TILE_NODES, is_crossed, node_in_tile};
import package::math::basics::largest;
import package::solver::bindings::{frame, materials, nodes, tiles, world};
import package::solver::stencil::{
  LARGEST_TERM, LARGEST_WEIGHT, PLANE, STRIDES, node_velocity, tile_fills, tile_sums, tile_velocities
};
import package::solver::sums::{NOTE_PEAK, NOTE_REFERENCE, NOTE_UNITS, note, set_sum, write_note};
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
var<workgroup> touched_lines: atomic<u32>;

// How a group's speeds and weights become integers. Every tile of the group arrives at the same one.
struct Scale {
  // Subtracted from every velocity, so that rounding cannot slow a body that moves as one.
  reference: vec3f,
  range: f32,
  velocity: f32,
  weight: f32,
}

fn place_in_tile(index: u32) -> u32 {
  return dot(node_in_tile(index), STRIDES);
}

fn raise_range(range: f32) {
  if bitcast<u32>(range) > atomicLoad(&range_bound) {
    atomicMax(&range_bound, bitcast<u32>(range));
  }
}

fn fetch_node(tile: u32, index: u32) -> vec4f {
  return nodes[tiles.items[tile].blocks[index / BLOCK_NODES] * BLOCK_NODES + index % BLOCK_NODES];
}

// Returns the node's bid for `fastest_node`.
fn keep_node(index: u32, node: vec4f) -> u32 {
  let at = place_in_tile(index);
  tile_velocities[at] = node.x;
  tile_velocities[PLANE + at] = node.y;
  if DIM == 3 {
    tile_velocities[(DIM - 1) * PLANE + at] = node.z;
  }
  @if(WRITES_HOME) { tile_fills[at] = node.w; }
  return (bitcast<u32>(largest(abs(node.xyz))) & ~PLACE_MASK) | at;
}

fn load_nodes(tile: u32, thread: u32) {
  const ROUNDS = (TILE_NODES + TILE_THREADS - 1) / TILE_THREADS;
  var fetched: array<vec4f, ROUNDS>;
  for (var round = 0u; round < ROUNDS; round++) {
    fetched[round] = fetch_node(tile, min(thread + round * TILE_THREADS, TILE_NODES - 1));
  }
  var fastest = 0u;
  for (var round = 0u; round < ROUNDS; round++) {
    if thread + round * TILE_THREADS < TILE_NODES {
      fastest = max(fastest, keep_node(thread + round * TILE_THREADS, fetched[round]));
    }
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

// The range that a tile's last peak calls for.
fn range_after(tile: u32) -> f32 {
  @if(GATHERS) { return PEAK_GROWTH * note(tile, peak_note(1)).x; }
  @else { return 1.01 * note(tile, peak_note(0)).x; }
}

fn bound_range(tile: u32, thread: u32, own_range: f32) {
  let item = &tiles.items[tile];
  raise_range(own_range);
  if thread == 0 {
    atomicStore(&touched_lines, 0);
  }
  if (*item).group_tiles > 1 {
    for (var sibling = thread; sibling < (*item).group_tiles; sibling += TILE_THREADS) {
      raise_range(range_after((*item).group_first + sibling));
    }
  }
  @if(GATHERS)
  for (var index = thread; index < (*item).near_moves * near_count(tile); index += TILE_THREADS) {
    raise_range(SPEED_GROWTH * wall_speed_at(near_part(tile, index), (*item).key));
  }
}

fn choose_scale(tile: u32) -> Scale {
  var range = max(bitcast<f32>(atomicLoad(&range_bound)), frame.least_range);
  var reference = vec3f(0);
  @if(GATHERS) {
    reference = node_velocity(atomicLoad(&fastest_node) & PLACE_MASK);
    range = max(range, SPEED_GROWTH * largest(abs(reference)));
  }
  range *= frame.headroom;
  // However the group's particles fall on the nodes, no sum passes 2^31.
  let weight = min(LARGEST_TERM, 2.14e9 / f32(tiles.items[tile].group_particles)) * (0.999 / LARGEST_WEIGHT);
  return Scale(reference, range, weight / range, weight);
}

fn raise_peak(peak: f32) {
  if bitcast<u32>(peak) > atomicLoad(&tile_peak) {
    atomicMax(&tile_peak, bitcast<u32>(peak));
  }
}

fn write_peak(tile: u32) {
  write_note(tile, peak_note(0), vec4f(bitcast<f32>(atomicExchange(&tile_peak, 0))));
}

fn take_sum(at: u32) -> i32 {
  let sum = atomicLoad(&tile_sums[at]);
  atomicStore(&tile_sums[at], 0);
  return sum;
}

fn mark_touched(lines: u32) {
  if (lines & ~atomicLoad(&touched_lines)) != 0 {
    atomicOr(&touched_lines, lines);
  }
}

// Writes out the nodes that were touched, and clears them for the next tile. No other tile writes there, so nothing
// needs a global atomic.
fn flush_sums(tile: u32, thread: u32) {
  let lines = atomicLoad(&touched_lines);
  for (var index = thread; index < TILE_NODES; index += TILE_THREADS) {
    if is_crossed(lines, index) {
      let at = place_in_tile(index);
      var sum = vec4i(take_sum(PLANE + at), take_sum(2 * PLANE + at), 0, take_sum(at));
      if DIM == 3 {
        sum.z = take_sum(DIM * PLANE + at);
      }
      set_sum(tile, index, sum);
    }
  }
  if thread == TILE_THREADS - 1 {
    let item = &tiles.items[tile];
    let scale = choose_scale(tile);
    let density = materials[(*item).material].density;
    let units = vec4f(density / scale.velocity, density / scale.weight, frame.particle_fill / scale.weight, 0);
    write_note(tile, NOTE_UNITS, select(vec4f(0), units, tile + 1 == (*item).group_first + (*item).group_tiles));
    set_sum(tile, NOTE_REFERENCE, vec4i(bitcast<vec3i>(scale.reference), bitcast<i32>(lines)));
    atomicStore(&range_bound, 0);
    @if(GATHERS) { atomicStore(&fastest_node, 0); }
  }
}
