import constants::{BLOCK_SIDE, DIM};
import package::math::basics::largest;
import package::math::lanes::{with_lane, with_lane_4f};
import package::mpm::bindings::{nodes, tiles};
import package::mpm::grid::blocks::{corner_of, first_node, place_in_block};
import package::mpm::stencil::Stencil;
import package::mpm::tiles::work_items::field_of;
import package::mpm::tiles::workgroup::{
  CACHED_WORDS, LAST_LAYER, PLANE_WORDS, STRIDES, SWEEPS, has_node, scratch, swept_node
};

// How G2P reads nodes. A tile that has the workgroup to itself copies its nodes into workgroup memory; those of a batch
// read the few that they need from the grid.

// Low bits of `fastest_node` that say where it is.
const PLACE_MASK = 1023u;

var<workgroup> fastest_node: atomic<u32>;

// In 2D the fill takes the place of z.
fn component_of(word: u32) -> u32 {
  return select(word, 3, word == DIM);
}

fn fetch_nodes(tile: u32, thread: u32) -> array<vec4f, SWEEPS> {
  var fetched: array<vec4f, SWEEPS>;
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let node = swept_node(thread, sweep);
    fetched[sweep] = nodes[first_node(tiles.items[tile].blocks[corner_of(node)], field_of(tile)) + place_in_block(node)];
  }
  return fetched;
}

fn cache_nodes(fetched: array<vec4f, SWEEPS>, thread: u32) {
  var fastest = 0u;
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let at = min(dot(swept_node(thread, sweep), STRIDES), PLANE_WORDS - 1);
    // Outside the branch, or the compiler moves the read into it, where it waits for memory alone.
    fastest = max(fastest, (bitcast<u32>(largest(abs(fetched[sweep].xyz))) & ~PLACE_MASK) | at);
    if has_node(thread, sweep) {
      for (var word = 0u; word < CACHED_WORDS; word++) {
        scratch[word * PLANE_WORDS + at] = fetched[sweep][component_of(word)];
      }
    }
  }
  @if(P2G)
  if fastest > atomicLoad(&fastest_node) {
    atomicMax(&fastest_node, fastest);
  }
}

fn fastest_velocity() -> vec3f {
  let at = atomicLoad(&fastest_node) & PLACE_MASK;
  var velocity = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    velocity = with_lane(velocity, axis, scratch[axis * PLANE_WORDS + at]);
  }
  return velocity;
}

fn cached_layer(stencil: Stencil, k: u32) -> array<vec4f, 9> {
  var layer: array<vec4f, 9>;
  let first = min(dot(stencil.node, STRIDES) + k * STRIDES.z, LAST_LAYER);
  for (var j = 0u; j < 3; j++) {
    for (var i = 0u; i < 3; i++) {
      for (var word = 0u; word < CACHED_WORDS; word++) {
        layer[3 * j + i] = with_lane_4f(layer[3 * j + i], component_of(word), scratch[word * PLANE_WORDS + first + j * STRIDES.y + i]);
      }
    }
  }
  return layer;
}

fn grid_layer(tile: u32, stencil: Stencil, k: u32) -> array<vec4f, 9> {
  var layer: array<vec4f, 9>;
  let z = stencil.node.z + k;
  let corner = corner_of(vec3u(0, 0, z % (2 * BLOCK_SIDE)));
  let covered = &tiles.items[tile].blocks;
  let blocks = vec4u((*covered)[corner], (*covered)[corner + 1], (*covered)[corner + 2], (*covered)[corner + 3]);
  for (var j = 0u; j < 3; j++) {
    let y = stencil.node.y + j;
    let pair = select(blocks.xy, blocks.zw, y >= BLOCK_SIDE);
    let rows = pair * first_node(1, 0) + first_node(0, field_of(tile)) + place_in_block(vec3u(0, y, z));
    for (var i = 0u; i < 3; i++) {
      let x = stencil.node.x + i;
      layer[3 * j + i] = nodes[select(rows.x, rows.y, x >= BLOCK_SIDE) + x % BLOCK_SIDE];
      if DIM == 2 {
        layer[3 * j + i].z = 0;
      }
    }
  }
  return layer;
}
