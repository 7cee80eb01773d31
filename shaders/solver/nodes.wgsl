import constants::DIM;
import package::grid::blocks::{BLOCK_NODES, BLOCK_SIDE, corner_of, place_in_block};
import package::math::basics::largest;
import package::solver::bindings::{nodes, tiles};
import package::solver::particle::Motion;
import package::solver::stencil::{Stencil, layer_weight, stencil_layers};
import package::solver::tile::{LAST_LAYER, NODE_WORDS, PLANE, STRIDES, SWEEPS, has_node, scratch, swept_node};

// Grid to particles. A tile that has the workgroup to itself copies its nodes into workgroup memory; those of a pack
// read the few that they need from the grid.

// Low bits of `fastest_node` that say where it is.
const PLACE_MASK = 1023u;

var<workgroup> fastest_node: atomic<u32>;

struct Gathered {
  motion: Motion,
  fill: f32,
}

// In 2D the fill takes the place of z.
fn component_of(word: u32) -> u32 {
  return select(word, 3, word == DIM);
}

fn fetch_nodes(tile: u32, thread: u32) -> array<vec4f, SWEEPS> {
  var fetched: array<vec4f, SWEEPS>;
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let node = swept_node(thread, sweep);
    fetched[sweep] = nodes[tiles.items[tile].blocks[corner_of(node)] * BLOCK_NODES + place_in_block(node)];
  }
  return fetched;
}

fn keep_nodes(fetched: array<vec4f, SWEEPS>, thread: u32) {
  var fastest = 0u;
  for (var sweep = 0u; sweep < SWEEPS; sweep++) {
    let at = min(dot(swept_node(thread, sweep), STRIDES), PLANE - 1);
    // Outside the branch, or the compiler moves the read into it, where it waits for memory alone.
    fastest = max(fastest, (bitcast<u32>(largest(abs(fetched[sweep].xyz))) & ~PLACE_MASK) | at);
    if has_node(thread, sweep) {
      for (var word = 0u; word < NODE_WORDS; word++) {
        scratch[word * PLANE + at] = fetched[sweep][component_of(word)];
      }
    }
  }
  @if(SCATTERS)
  if fastest > atomicLoad(&fastest_node) {
    atomicMax(&fastest_node, fastest);
  }
}

fn fastest_velocity() -> vec3f {
  let at = atomicLoad(&fastest_node) & PLACE_MASK;
  var velocity = vec3f(0);
  for (var axis = 0u; axis < u32(DIM); axis++) {
    velocity[axis] = scratch[axis * PLANE + at];
  }
  return velocity;
}

fn kept_layer(stencil: Stencil, k: u32) -> array<vec4f, 9> {
  var layer: array<vec4f, 9>;
  let first = min(dot(stencil.node, STRIDES) + k * STRIDES.z, LAST_LAYER);
  for (var j = 0u; j < 3; j++) {
    for (var i = 0u; i < 3; i++) {
      for (var word = 0u; word < NODE_WORDS; word++) {
        layer[3 * j + i][component_of(word)] = scratch[word * PLANE + first + j * STRIDES.y + i];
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
    let rows = select(blocks.xy, blocks.zw, y >= BLOCK_SIDE) * BLOCK_NODES + place_in_block(vec3u(0, y, z));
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

// The velocity and its gradient (Hu et al. 2018, equation 16), summed one axis at a time.
fn gather_nodes(tile: u32, packed: bool, stencil: Stencil, cell_size: f32) -> Gathered {
  let w = stencil.weights;
  var sum = vec4f(0);
  var moments = mat3x3f();
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    var found: array<vec4f, 9>;
    if packed {
      found = grid_layer(tile, stencil, k);
    } else {
      found = kept_layer(stencil, k);
    }
    var layer = vec4f(0);
    var along_x = vec3f(0);
    var along_y = vec3f(0);
    for (var j = 0u; j < 3; j++) {
      let third = w[2].x * found[3 * j + 2];
      let later = w[1].x * found[3 * j + 1] + third;
      let row = w[0].x * found[3 * j] + later;
      layer += w[j].y * row;
      along_x += w[j].y * (later + third).xyz;
      along_y += (f32(j) * w[j].y) * row.xyz;
    }
    let wz = layer_weight(stencil, k);
    sum += wz * layer;
    moments += mat3x3f(wz * along_x, wz * along_y, (f32(k) * wz) * layer.xyz);
  }
  let offset = stencil.offset;
  let velocity = sum.xyz;
  let gradient = moments - mat3x3f(offset.x * velocity, offset.y * velocity, offset.z * velocity);
  return Gathered(Motion(velocity, (4 / cell_size) * gradient), sum.w);
}
