import constants::{BLOCK_SIDE, DIM, TILE_THREADS};
import package::mpm::bindings::frame;
import package::mpm::grid::blocks::TILE_NODES;
import package::mpm::tiles::size_classes::MOST_IN_SMALL_TILE;

// A tile in workgroup memory has a plane for each component. The strides are padded so that the cells of a block spread
// over all 32 banks.
const STRIDES = select(vec3u(1, 24, 0), vec3u(1, 8, 68), DIM == 3);
const PLANE_WORDS = select(376u, 540u, DIM == 3);
// The last place where a layer of a stencil can begin. An index that is held to it, in the function that uses it, is
// known to be in bounds, which spares WebGPU's own check of every access.
const LAST_LAYER = PLANE_WORDS - 3 - 2 * STRIDES.y;

// Only `g2p` needs the fill.
@if(WRITES_PARTICLES) const CACHED_WORDS = u32(DIM) + 1;
@else const CACHED_WORDS = u32(DIM);
// A position, a velocity and its change along each axis.
const STAGED_WORDS = u32(DIM * (DIM + 2));

// A single tile caches its nodes here, and a batch stages its particles. There is no room for both.
@if(G2P) var<workgroup> scratch: array<f32, max(CACHED_WORDS * PLANE_WORDS, STAGED_WORDS * MOST_IN_SMALL_TILE)>;
@else var<workgroup> scratch: array<f32, STAGED_WORDS * MOST_IN_SMALL_TILE>;

// The rounds in which a workgroup visits every node of a tile.
const SWEEPS = (TILE_NODES + TILE_THREADS - 1) / TILE_THREADS;

fn has_node(thread: u32, sweep: u32) -> bool {
  return (sweep + 1) * TILE_THREADS <= TILE_NODES || thread + sweep * TILE_THREADS < TILE_NODES;
}

// Only the last axis changes from sweep to sweep, so most of the arithmetic on a thread's node is done once. A thread
// that has none gets one of the last.
fn swept_node(thread: u32, sweep: u32) -> vec3u {
  const SIDE = 2 * BLOCK_SIDE;
  const SLICE = TILE_NODES / SIDE;
  const_assert TILE_THREADS % SLICE == 0;
  let last = min(thread / SLICE + sweep * (TILE_THREADS / SLICE), SIDE - 1);
  return select(vec3u(thread % SIDE, last, 0), vec3u(thread % SIDE, thread / SIDE % SIDE, last), DIM == 3);
}

// Adding this leaves a float's nearest integer in its low bits, for up to 2^22 either way: one FMA, no conversion.
const ROUNDER = 12582912.0;

// Weight, and then weight × velocity.
var<workgroup> tile_sums: array<atomic<i32>, (DIM + 1) * PLANE_WORDS>;

fn rounded_product(weight: f32, values: vec4f) -> vec4i {
  // WGSL lets a GPU round either way, which would bias every sum.
  @if(!ROUNDS_TO_NEAREST) return vec4i(round(weight * values));
  @else return bitcast<vec4i>(fma(vec4f(weight), values, vec4f(ROUNDER))) - bitcast<i32>(f32(ROUNDER));
}

// Never stores. Before an atomic whose result is not used, NVIDIA's compiler tests whether the whole subgroup adds to
// one address, and those tests cost more than the sums.
fn keep_alive(result: i32) {
  if frame.layers == 0 {
    atomicStore(&tile_sums[0], result);
  }
}
