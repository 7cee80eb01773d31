// Each vertex reads its velocity from the coarse nodes, and takes the material that weighs most there.
import constants::{DIM, NONE, THREADS};
import package::math::lanes::with_lane;
import package::surface::blocks::{CORNERS, NODES, blocks, mesher};
import package::surface::motion::{SPEED_UNITS, corner_around};
import package::surface::simulation::speed_scale;
import package::surface::to_vertices::{coarse, node_share, node_weight, vertex_in_block};

@group(0) @binding(22) var<storage, read_write> velocities: array<f32>;
// Until now, it has held the vertices' edges.
@group(0) @binding(23) var<storage, read_write> materials: array<u32>;

fn velocity_at(block: u32, point: vec3f) -> vec3f {
  var velocity = vec3f(0);
  var total = 0.0;
  for (var each = 0u; each < CORNERS; each++) {
    let corner = corner_around(block, point, each);
    if corner.word == NONE {
      continue;
    }
    let own = node_weight(corner);
    let share = node_share(corner, own);
    for (var axis = 0u; axis < DIM; axis++) {
      velocity = with_lane(velocity, axis, velocity[axis] + share * f32(coarse[corner.word + axis]));
    }
    total += share * own;
  }
  return velocity / max(total, 1e-12) * speed_scale() / SPEED_UNITS;
}

fn weight_at(block: u32, point: vec3f, channel: u32) -> f32 {
  var weight = 0.0;
  // A lone material needs no weighing.
  for (var each = 0u; each < CORNERS && mesher.channels > DIM + 1; each++) {
    let corner = corner_around(block, point, each);
    if corner.word != NONE {
      weight += corner.weight * f32(coarse[corner.word + channel]);
    }
  }
  return weight;
}

fn take(vertex: u32) {
  let block = materials[vertex] / 4 / NODES;
  let point = vertex_in_block(vertex, block);
  let velocity = velocity_at(block, point);
  for (var axis = 0u; axis < DIM; axis++) {
    velocities[DIM * vertex + axis] = velocity[axis];
  }
  var most = -1.0;
  var left = mesher.material_bits;
  for (var channel = u32(DIM); channel < mesher.channels; channel++) {
    let half = u32(left.x == 0);
    let weight = weight_at(block, point, channel);
    if weight > most {
      most = weight;
      materials[vertex] = 32 * half + firstTrailingBit(left[half]);
    }
    left &= left - vec2u(vec2(0, 1) == vec2(half));
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var vertex = thread.x; vertex < blocks.head.vertices; vertex += groups.x * THREADS) {
    take(vertex);
  }
}
