// Each vertex reads one attribute from the coarse nodes, with the weights that its velocity has.
import constants::{NONE, NUMBERS, THREADS};
import package::surface::attributes::{SHARE_UNITS, carried, range_at, sum_of};
import package::surface::blocks::{CORNERS, NODES, blocks};
import package::surface::layout::VertexAttribute;
import package::surface::motion::corner_around;
import package::surface::to_vertices::{node_share, node_weight, vertex_in_block};

@group(0) @binding(22) var<storage, read_write> values: array<f32>;
@group(0) @binding(23) var<storage, read> edges: array<u32>;
@group(0) @binding(25) var<uniform> taken: VertexAttribute;

fn take(vertex: u32) {
  let block = edges[vertex] / 4 / NODES;
  let point = vertex_in_block(vertex, block);
  var sums = array<f32, NUMBERS>();
  var total = 0.0;
  for (var each = 0u; each < CORNERS; each++) {
    let corner = corner_around(block, point, each);
    if corner.word == NONE {
      continue;
    }
    let own = node_weight(corner);
    let share = node_share(corner, own);
    for (var at = 0u; at < taken.width; at++) {
      sums[at] += share * f32(atomicLoad(&carried.sums[sum_of(corner.word, taken.first + at)]));
    }
    total += share * own;
  }
  for (var at = 0u; at < taken.width; at++) {
    let range = range_at(taken.first + at);
    let value = select(0, range.x + range.y * saturate(sums[at] / (SHARE_UNITS * total)), total > 0);
    values[taken.width * vertex + at] = select(pow(clamp(value, 1e-3, 1), taken.gamma), value, taken.gamma == 0);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var vertex = thread.x; vertex < blocks.head.vertices; vertex += groups.x * THREADS) {
    take(vertex);
  }
}
