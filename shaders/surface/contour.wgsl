// Marching cubes: writes the indices, and each vertex's edge. A mesh that does not fit leaves the last one as it is.
import constants::{DIM, THREADS};
import package::surface::blocks::{CORNERS, NODES, blocks, corner_offset, mesher, node_beside};
import package::surface::cases::{case_byte, crossings, unpack_voxel};
import package::surface::table::counters;

@group(0) @binding(20) var<storage, read> voxels: array<u32>;
// The scan of the counts.
@group(0) @binding(21) var<storage, read> offsets: array<u32>;
@group(0) @binding(22) var<storage, read_write> indices: array<u32>;
// The lower node times four, plus the axis. The vertex's material takes its place in the end.
@group(0) @binding(23) var<storage, read_write> edges: array<u32>;
@group(0) @binding(24) var<storage, read_write> draw_arguments: array<u32>;

fn vertex_on(node: u32, axis: u32) -> u32 {
  let voxel = unpack_voxel(voxels[node]);
  return offsets[node / NODES] + voxel.y + countOneBits(crossings(voxel.x) & ((1u << axis) - 1));
}

fn contour(node: u32) {
  let voxel = unpack_voxel(voxels[node]);
  if voxel.x == 0 || voxel.x == (1u << CORNERS) - 1 {
    return;
  }
  for (var left = crossings(voxel.x); left != 0; left &= left - 1) {
    edges[vertex_on(node, firstTrailingBit(left))] = 4 * node + firstTrailingBit(left);
  }
  let first = DIM * (offsets[mesher.blocks + node / NODES] - offsets[mesher.blocks] + voxel.z);
  for (var at = 0u; at < case_byte(voxel.x, 0); at++) {
    let edge = case_byte(voxel.x, 1 + at);
    indices[first + at] = vertex_on(node_beside(node, corner_offset(edge / 4)), edge % 4);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let vertex_count = offsets[mesher.blocks];
  let index_count = DIM * (offsets[2 * mesher.blocks] - vertex_count);
  let fits = blocks.head.blocks == counters.blocks && vertex_count <= mesher.vertices && index_count <= mesher.indices;
  if thread.x == 0 {
    counters.vertices = vertex_count;
    counters.indices = index_count;
    counters.full += u32(!fits);
    blocks.head.vertices = select(0, vertex_count, fits);
    draw_arguments[0] = select(draw_arguments[0], index_count, fits);
  }
  for (var node = thread.x; fits && node < blocks.head.blocks * NODES; node += groups.x * THREADS) {
    contour(node);
  }
}
