// Finds each voxel's case, and counts the vertices and the triangles or segments of each block.
import constants::{DIM, NONE, THREADS};
import package::primitives::workgroup::{Subgroup, scanThreads};
import package::surface::blocks::{CORNERS, NODES, blocks, corner_offset, mesher, node_beside};
import package::surface::cases::{case_byte, crossings, pack_voxel};
import package::surface::layers::INSIDE;

const EACH = NODES / THREADS;

@group(0) @binding(20) var<storage, read> field: array<u32>;
@group(0) @binding(21) var<storage, read_write> voxels: array<u32>;
// Every block's vertices, and then every block's triangles or segments.
@group(0) @binding(22) var<storage, read_write> counts: array<u32>;

fn corners_of(node: u32) -> u32 {
  var corners = 0u;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let other = node_beside(node, corner_offset(corner));
    if other != NONE && (field[other] & INSIDE) != 0 {
      corners |= 1u << corner;
    }
  }
  return corners;
}

// The vertices in the low half, and the faces in the high one.
fn counts_of(corners: u32) -> u32 {
  if corners == 0 || corners == (1u << CORNERS) - 1 {
    return 0;
  }
  return countOneBits(crossings(corners)) + ((case_byte(corners, 0) / DIM) << 16);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < blocks.head.blocks; block += groups.x) {
    let first = block * NODES + thread * EACH;
    var corners: array<u32, EACH>;
    var own = 0u;
    for (var each = 0u; each < EACH; each++) {
      corners[each] = corners_of(first + each);
      own += counts_of(corners[each]);
    }
    var sums = scanThreads(Subgroup(thread, 1, 0, thread), own);
    for (var each = 0u; each < EACH; each++) {
      voxels[first + each] = pack_voxel(corners[each], sums.before & 0xffff, sums.before >> 16);
      sums.before += counts_of(corners[each]);
    }
    if thread == 0 {
      counts[block] = sums.total & 0xffff;
      counts[mesher.blocks + block] = sums.total >> 16;
    }
  }
}
