import constants::{DIM, TILE_THREADS};
import package::grid::blocks::{BLOCK_SIDE, TILE_NODES};
import package::grid::grades::MOST_IN_LIGHT_TILE;

// A tile in workgroup memory has a plane for each component. The strides are padded so that the cells of a block spread
// over all 32 banks.
const STRIDES = select(vec3u(1, 24, 0), vec3u(1, 8, 68), DIM == 3);
const PLANE = select(376u, 540u, DIM == 3);
// The last place where a layer of a stencil can begin. An index that is held to it, in the function that uses it, is
// known to be in bounds, which spares WebGPU's own check of every access.
const LAST_LAYER = PLANE - 3 - 2 * STRIDES.y;

// Only the last kernel of a run needs the fill.
@if(WRITES_HOME) const NODE_WORDS = u32(DIM) + 1;
@else const NODE_WORDS = u32(DIM);
// A position, a velocity and its change along each axis.
const RELAY_WORDS = u32(DIM * (DIM + 2));

// A tile that is alone keeps its nodes here, and a pack relays particles through it. There is no room for both.
@if(GATHERS) var<workgroup> scratch: array<f32, max(NODE_WORDS * PLANE, RELAY_WORDS * MOST_IN_LIGHT_TILE)>;
@else var<workgroup> scratch: array<f32, RELAY_WORDS * MOST_IN_LIGHT_TILE>;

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
