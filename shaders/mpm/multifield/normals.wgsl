// Once a binning, at the nodes that have several fields: each field's smoothed fill with its moment, which give normals and
// gaps, and which side of a wall it is on. A wall lies between two fields if they have opposite sides, and each lies where
// its side says: the two walls of a narrow channel have opposite sides too. The switch SIDES makes the second of its two kernels.
// A scene with no fragments has few fields at any place, so there the second kernel does the first one's work too.
import constants::{BLOCK_NODES, BLOCK_SIDE, DIM, FIELDS, LEAST_FILL, MIDDLE_WEIGHT, NONE};
import package::mpm::bindings::{blocks, nodes};
import package::mpm::grid::blocks::{
  CORNERS, NEIGHBOURS, corner_of, corner_offset, is_crossed, neighbour_offset, node_in_block, place_in_block
};
import package::mpm::multifield::keys::{coupling_at, is_divided, moments_at, next_sibling, side_of};
import package::mpm::tiles::reduce::{covers, crowded_corners, find_cover, group_sum, metadata_of};
import package::mpm::tiles::sums::{META_UNITS, sum_at};

const AXES = vec3u(1, 1, DIM - 2);
const HALO_SIDE = BLOCK_SIDE + 2;
const HALO_STRIDES = vec3u(1, HALO_SIDE, HALO_SIDE * HALO_SIDE);
const HALO_NODES = HALO_SIDE * HALO_SIDE * select(1u, HALO_SIDE, DIM == 3);

// A field's fill in a block, with one more node all around.
var<workgroup> halo: array<f32, HALO_NODES>;

// Just after a binning no particle reaches the outermost nodes of its tile, so the tiles that cover a block fill all its halo.
fn halo_fill(index: u32) -> f32 {
  // A node before a tile's first wraps around, and so is past its last.
  let start = vec3u(index) / HALO_STRIDES % HALO_SIDE - AXES;
  var fill = 0.0;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = start + corner_offset(corner) * BLOCK_SIDE;
    let metadata = covers[corner].metadata;
    // Most corners have one tile. Those are read with no branch, so that all wait for memory together.
    let touched = all(node < vec3u(2 * BLOCK_SIDE)) && is_crossed(metadata.lines, node % (2 * BLOCK_SIDE));
    let sum = sum_at(covers[corner].first, select(META_UNITS, corner_of(node) * BLOCK_NODES + place_in_block(node), touched));
    fill += metadata.units.z * f32(select(0, sum.w, touched));
  }
  for (var left = atomicLoad(&crowded_corners); left != 0; left &= left - 1) {
    let corner = firstTrailingBit(left);
    let node = start + corner_offset(corner) * BLOCK_SIDE;
    for (var tile = covers[corner].first; tile < covers[corner].end && all(node < vec3u(2 * BLOCK_SIDE));) {
      let metadata = metadata_of(tile);
      let group = max(metadata.tiles_and_field / FIELDS, 1);
      fill += metadata.units.z * f32(group_sum(tile, group, corner_of(node), place_in_block(node)).w);
      tile += group;
    }
  }
  return fill;
}

fn smoothed(node: u32) -> vec4f {
  var sum = vec4f(0);
  for (var index = 0u; index < NEIGHBOURS; index++) {
    let step = neighbour_offset(index);
    let shares = select(vec3f(1), select(vec3f(1), vec3f(MIDDLE_WEIGHT), step == vec3u(1)) / (MIDDLE_WEIGHT + 2), AXES == vec3u(1));
    let fill = halo[dot(node_in_block(node) + step, HALO_STRIDES)];
    sum += shares.x * shares.y * shares.z * fill * vec4f(vec3f(step) - vec3f(AXES), 1);
  }
  return sum;
}

fn measure_block(block: u32, node: u32) {
  if node < CORNERS {
    find_cover(block, node);
  }
  workgroupBarrier();
  for (var index = node; index < HALO_NODES; index += BLOCK_NODES) {
    halo[index] = halo_fill(index);
  }
  workgroupBarrier();
  nodes[moments_at(block, node)] = smoothed(node);
  nodes[coupling_at(block, node)] = vec4f(0);
}

// The way from a node to the centroid of the material around it.
fn toward(moments: vec4f) -> vec3f {
  return moments.xyz / max(moments.w, LEAST_FILL);
}

fn find_sides(first: u32, node: u32) {
  // A bit for each side that a field has. Most places have no two opposite ones.
  var sides = 0u;
  for (var block = first; block != NONE; block = next_sibling(block)) {
    sides |= 1u << side_of(blocks.items[block].field_key);
  }
  let opposed = sides & (sides >> 1) & 0x54u;
  if opposed == 0 {
    return;
  }
  var most = f32(LEAST_FILL);
  var wall_axis = NONE;
  var ends = mat2x3f();
  for (var axis = 0u; axis < DIM; axis++) {
    var sums = mat2x4f();
    for (var block = first; block != NONE && (opposed & (4u << (2 * axis))) != 0; block = next_sibling(block)) {
      let side = side_of(blocks.items[block].field_key);
      if side / 2 == 1 + axis {
        let moments = nodes[moments_at(block, node)];
        sums += mat2x4f(f32(1 - side % 2) * moments, f32(side % 2) * moments);
      }
    }
    if min(sums[0].w, sums[1].w) > most && toward(sums[0])[axis] > toward(sums[1])[axis] {
      most = min(sums[0].w, sums[1].w);
      wall_axis = axis;
      ends = mat2x3f(toward(sums[0]), toward(sums[1]));
    }
  }
  for (var block = first; block != NONE; block = next_sibling(block)) {
    let side = side_of(blocks.items[block].field_key);
    let own = toward(nodes[moments_at(block, node)]);
    let beyond = select(distance(own, ends[1]) < distance(own, ends[0]), side % 2 == 1, side / 2 == 1 + wall_axis);
    nodes[coupling_at(block, node)] = vec4f(0, 0, f32(beyond && wall_axis != NONE), 0);
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  @if(SIDES)
  for (var place = group.x; place < blocks.head.divided_count; place += groups.x) {
    let first = blocks.items[place].divided_first;
    @if(!FRAGMENTS_KEPT)
    for (var block = first; block != NONE; block = next_sibling(block)) {
      measure_block(block, node);
    }
    find_sides(first, node);
  }
  @if(!SIDES)
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    if is_divided(block) {
      measure_block(block, node);
    }
  }
}
