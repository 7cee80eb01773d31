// Coordinates of the sparse grid. A block has 64 nodes, and a tile covers 2 blocks each way: its corners.
// Positions are fixed-point grid coordinates, with CELL steps to a cell.
import constants::{BLOCK_NODES, BLOCK_SIDE, CELL, DIM, KEY_BITS, MIDDLE_CELL, NODE_LAYERS, REACH, TILE_SLACK};
import package::mpm::grid::layout::{Block, ListHead, Tile};
import package::mpm::open::periodic::{wrap_key, wrap_node};

const CORNERS = 1u << DIM;
// A node or a block, and those around it.
const NEIGHBOURS = select(9u, 27u, DIM == 3);
// 1 along each axis that the scene has.
const AXES = vec3f(1, 1, DIM - 2);
const TILE_NODES = BLOCK_NODES * CORNERS;

// A set of a tile's lines has a bit for each x, then for each y and each z. These are the first of each.
const LINE_BITS = select(vec3u(1, 0x10000, 0), vec3u(1, 0x100, 0x10000), DIM == 3);

const KEY_SHIFTS = KEY_BITS * vec3u(0, 1, 2);

// A block of `nodes` has a layer for each velocity field. With two, a third holds the boundary between them.
const BOUNDARY_LAYER = 2u;

// A block's `first_tile` at a corner whose tiles sleep, and so are not counted.
const SLEEPING_COVER = 1u;

struct TileList {
  head: ListHead,
  items: array<Tile>,
}

struct BlockList {
  head: ListHead,
  items: array<Block>,
}

fn in_reach(position: vec3u) -> bool {
  return all(position >= vec3u((MIDDLE_CELL - REACH) * CELL)) && all(position <= vec3u((MIDDLE_CELL + REACH) * CELL));
}

fn from_middle(position: vec3u) -> vec3f {
  return vec3f(bitcast<vec3i>(position - MIDDLE_CELL * CELL)) / f32(CELL);
}

fn cells_from(origin: vec3u, position: vec3u) -> vec3f {
  return vec3f(bitcast<vec3i>(position - origin * CELL)) / f32(CELL);
}

fn pack_key(block: vec3u) -> u32 {
  let bits = block << KEY_SHIFTS;
  return bits.x | bits.y | select(0, bits.z, DIM == 3);
}

// The block whose tile has a position in its middle half.
fn key_of(position: vec3u) -> u32 {
  return pack_key((position - (CELL / 2 + TILE_SLACK * CELL)) / (BLOCK_SIDE * CELL));
}

// The key that a block goes by, if its own lies past an end of a periodic axis.
fn listed_key(key: u32) -> u32 {
  @if(PERIODIC) { return wrap_key(key); }
  @else { return key; }
}

// A block's first node.
fn origin_of(key: u32) -> vec3u {
  let cell = ((vec3u(key) >> KEY_SHIFTS) & vec3u((1u << KEY_BITS) - 1)) * BLOCK_SIDE;
  return vec3u(cell.xy, select(MIDDLE_CELL, cell.z, DIM == 3));
}

fn first_node(block: u32, layer: u32) -> u32 {
  return (block * NODE_LAYERS + layer) * BLOCK_NODES;
}

fn corner_offset(corner: u32) -> vec3u {
  return (vec3u(corner) >> vec3u(0, 1, 2)) & vec3u(1);
}

// From the first of the NEIGHBOURS, so 0 to 2 along each axis.
fn neighbour_offset(index: u32) -> vec3u {
  return vec3u(index % 3, index / 3 % 3, index / 9);
}

fn node_in_block(node: u32) -> vec3u {
  return vec3u(node % BLOCK_SIDE, node / BLOCK_SIDE % BLOCK_SIDE, node / (BLOCK_SIDE * BLOCK_SIDE));
}

// Which of a tile's blocks one of its nodes is in, and where it is there.
fn corner_of(node: vec3u) -> u32 {
  return dot(node / BLOCK_SIDE, vec3u(1, 2, 4));
}

fn place_in_block(node: vec3u) -> u32 {
  return dot(node % BLOCK_SIDE, vec3u(1, BLOCK_SIDE, BLOCK_SIDE * BLOCK_SIDE));
}

// Whether a node of a tile is where its lines cross. Nodes go in pairs along x, which fill a sector of memory.
fn is_crossed(lines: u32, node: vec3u) -> bool {
  let own = (vec3u(3, 1, 1) << vec3u(node.x & ~1u, node.yz)) * LINE_BITS;
  return all(((vec3u(lines) & own) != vec3u(0)) | (LINE_BITS == vec3u(0)));
}

fn node_coordinates(key: u32, node: u32) -> vec3u {
  @if(PERIODIC) { return wrap_node(origin_of(key) + node_in_block(node)); }
  @else { return origin_of(key) + node_in_block(node); }
}

// In cells from the grid's middle.
fn node_position(key: u32, node: u32) -> vec3f {
  return vec3f(node_coordinates(key, node)) - f32(MIDDLE_CELL);
}
