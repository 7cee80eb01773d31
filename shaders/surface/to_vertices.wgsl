// What a vertex needs to read the coarse nodes. Its velocity and its attributes have the same weights.
import constants::{DIM, SIDE, TRUSTED_WEIGHT};
import package::math::lanes::with_lane;
import package::surface::blocks::{blocks, mesher};
import package::surface::motion::{Corner, particle_weight};

@group(0) @binding(20) var<storage, read> coarse: array<i32>;
@group(0) @binding(21) var<storage, read> positions: array<f32>;

// In voxels from its block's first node.
fn vertex_in_block(vertex: u32, block: u32) -> vec3f {
  var point = vec3f(0);
  for (var axis = 0u; axis < DIM; axis++) {
    let voxels = (positions[DIM * vertex + axis] - mesher.origin[axis]) / mesher.voxel_size;
    point = with_lane(point, axis, clamp(voxels - f32(blocks.items[block].origin[axis]), -4, f32(SIDE) + 3));
  }
  return point;
}

// Of all materials together.
fn node_weight(corner: Corner) -> f32 {
  var weight = 0.0;
  for (var channel = u32(DIM); channel < mesher.channels; channel++) {
    weight += f32(coarse[corner.word + channel]);
  }
  return weight;
}

// What a node's sums are multiplied by, given its `node_weight`.
fn node_share(corner: Corner, own: f32) -> f32 {
  return corner.weight / max(own, TRUSTED_WEIGHT * particle_weight());
}
