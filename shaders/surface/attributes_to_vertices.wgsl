// Each vertex reads one attribute from the coarse nodes, with the weights that its velocity has.
import constants::{DIM, NONE, NUMBERS, THREADS, TRUSTED_WEIGHT};
import package::math::lanes::with_lane;
import package::surface::attributes::{SHARE_UNITS, carried, range_at, sum_of};
import package::surface::blocks::{CORNERS, NODES, blocks, mesher};
import package::surface::layout::VertexAttribute;
import package::surface::motion::{corner_around, from_block, particle_weight};

@group(0) @binding(20) var<storage, read> coarse: array<i32>;
@group(0) @binding(21) var<storage, read> positions: array<f32>;
@group(0) @binding(22) var<storage, read_write> values: array<f32>;
@group(0) @binding(23) var<storage, read> edges: array<u32>;
@group(0) @binding(25) var<uniform> taken: VertexAttribute;

fn take(vertex: u32) {
  let block = edges[vertex] / 4 / NODES;
  var point = vec3f(0);
  for (var axis = 0u; axis < DIM; axis++) {
    point = with_lane(point, axis, from_block(block, axis, positions[DIM * vertex + axis]));
  }
  var sums = array<f32, NUMBERS>();
  var total = 0.0;
  for (var each = 0u; each < CORNERS; each++) {
    let corner = corner_around(block, point, each);
    if corner.word == NONE {
      continue;
    }
    var own = 0.0;
    for (var channel = u32(DIM); channel < mesher.channels; channel++) {
      own += f32(coarse[corner.word + channel]);
    }
    let share = corner.weight / max(own, TRUSTED_WEIGHT * particle_weight());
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
