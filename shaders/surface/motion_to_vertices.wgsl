// Each vertex reads its velocity from the coarse nodes, and takes the material that weighs most there.
import constants::{DIM, NONE, SIDE, THREADS};
import package::surface::blocks::{CORNERS, NODES, blocks, mesher};
import package::surface::motion::{Corner, SPEED_UNITS, corner_around};
import package::surface::simulation::speed_scale;

@group(0) @binding(20) var<storage, read> coarse: array<i32>;
@group(0) @binding(21) var<storage, read> positions: array<f32>;
@group(0) @binding(22) var<storage, read_write> velocities: array<f32>;
// Until now, it has held the vertices' edges.
@group(0) @binding(23) var<storage, read_write> materials: array<u32>;

var<private> corners: array<Corner, CORNERS>;

fn sum_of(channel: u32) -> f32 {
  var sum = 0.0;
  for (var each = 0u; each < CORNERS; each++) {
    if corners[each].word != NONE {
      sum += corners[each].weight * f32(coarse[corners[each].word + channel]);
    }
  }
  return sum;
}

fn take(vertex: u32) {
  let block = materials[vertex] / 4 / NODES;
  var point = vec3f(0);
  for (var axis = 0u; axis < DIM; axis++) {
    let voxels = (positions[DIM * vertex + axis] - mesher.origin[axis]) / mesher.voxel_size;
    point[axis] = clamp(voxels - f32(blocks.items[block].origin[axis]), -4, f32(SIDE) + 3);
  }
  for (var each = 0u; each < CORNERS; each++) {
    corners[each] = corner_around(block, point, each);
  }
  var total = 0.0;
  var most = -1.0;
  var left = mesher.material_bits;
  for (var channel = 0u; channel < mesher.material_count; channel++) {
    let half = u32(left.x == 0);
    let weight = sum_of(DIM + channel);
    total += weight;
    if weight > most {
      most = weight;
      materials[vertex] = 32 * half + firstTrailingBit(left[half]);
    }
    left[half] &= left[half] - 1;
  }
  for (var axis = 0u; axis < DIM; axis++) {
    velocities[DIM * vertex + axis] = sum_of(axis) / max(total, 1e-12) * speed_scale() / SPEED_UNITS;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var vertex = thread.x; vertex < blocks.head.vertices; vertex += groups.x * THREADS) {
    take(vertex);
  }
}
