// The sparse lattice of the surface. A layer is a word for each node, a block after another.
import constants::{DIM, NONE, SIDE};
import package::surface::layout::{MeshBlock, MeshHead, Mesher};

const SIDE_BITS = firstTrailingBit(SIDE);
const NODES = 1u << (SIDE_BITS * DIM);
const CORNERS = 1u << DIM;
const AROUND = select(9u, 27u, DIM == 3);
// 1 for each axis that the scene has.
const AXES = vec3i(1, 1, DIM - 2);

struct Blocks {
  head: MeshHead,
  items: array<MeshBlock>,
}

@group(0) @binding(0) var<uniform> mesher: Mesher;
@if(WRITES_BLOCKS) @group(0) @binding(1) var<storage, read_write> blocks: Blocks;
@else @group(0) @binding(1) var<storage, read> blocks: Blocks;

fn unit(axis: u32) -> vec3i {
  return vec3i(vec3u(0, 1, 2) == vec3u(axis));
}

fn corner_offset(corner: u32) -> vec3i {
  return vec3i((vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1));
}

// The steps to one of a neighbourhood's 3×3×3 or 3×3 members.
fn around_offset(index: u32) -> vec3i {
  return (vec3i(vec3u(index, index / 3, index / 9) % 3) - 1) * AXES;
}

fn neighbour(block: u32, step: vec3i) -> u32 {
  return blocks.items[block].neighbours[13 + dot(step, vec3i(1, 3, 9))];
}

// A node's offset from its block's first.
fn local_of(node: u32) -> vec3i {
  return vec3i((vec3u(node % NODES) >> (SIDE_BITS * vec3u(0, 1, 2))) % SIDE);
}

fn place_of(local: vec3i) -> u32 {
  return dot(vec3u(local) % SIDE, vec3u(1, SIDE, SIDE * SIDE));
}

// The node at an offset from a block's first, which may be in one of the blocks around. NONE if there is no such block.
fn node_at(block: u32, local: vec3i) -> u32 {
  let home = neighbour(block, local >> vec3u(SIDE_BITS));
  return select(home * NODES + place_of(local), NONE, home == NONE);
}

fn node_beside(node: u32, step: vec3i) -> u32 {
  return node_at(node / NODES, local_of(node) + step);
}

fn position_of(node: u32) -> vec3i {
  return blocks.items[node / NODES].origin + local_of(node);
}
