// Finds the pieces that solids have come apart into, by union-find on the nodes. A sound particle joins the corners of its cell,
// in the fields that it moves with. A piece that lies beside broken particles, or across a wall from another, becomes a
// fragment. So it slides from then on, and never heals. The switches CLEARS, JOINS, TALLIES and NAMES make its four kernels.
import constants::{
  AVERAGING_THREADS, BLOCK_NODES, CELL, DIM, FRAGMENTS, FRAGMENT_NUMBERS, FRICTION_BITS, HISTORY, IDS, LEAST_PIECE, NONE,
  PIECE_FRICTION_STEPS, RETIRED, RUBBLE
};
import package::math::basics::hash;
import package::mpm::bindings::{blocks, nodes, tiles};
import package::mpm::columns::{binned_word, set_binned_word};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_of, corner_offset, neighbour_offset, origin_of, place_in_block};
import package::mpm::multifield::keys::{coupling_at, cracks, first_sibling, fragment_in, is_firm, next_sibling, side_of};
import package::mpm::particles::{load_float, load_position};
import package::mpm::stencil::place_stencil;

const AXES = vec3u(1, 1, DIM - 2);
// Bits of `flags`: the cell that starts at this node has been joined, and this root's piece has come apart from another.
const JOINED = 1u;
const PARTED = 2u;

struct Link {
  // NONE if no sound particle has the node. Otherwise never a greater node.
  parent: atomic<u32>,
  flags: atomic<u32>,
  // Of a root: its particles, counted only as far as it matters, and their least id.
  count: atomic<u32>,
  least_id: atomic<u32>,
}

@group(0) @binding(24) var<storage, read_write> links: array<Link>;

fn own_node(tile: u32, node: vec3u) -> u32 {
  return tiles.items[tile].blocks[corner_of(node)] * BLOCK_NODES + place_in_block(node);
}

fn side_at(block: u32, node: u32) -> f32 {
  return nodes[coupling_at(block, node % BLOCK_NODES)].z;
}

// The same node in the first field that moves with its own.
fn leader_of(node: u32) -> u32 {
  let own = node / BLOCK_NODES;
  var block = first_sibling(own);
  while block != own && (fragment_in(block) != fragment_in(own) || side_at(block, node) != side_at(own, node)) {
    block = next_sibling(block);
  }
  return block * BLOCK_NODES + node % BLOCK_NODES;
}

fn is_used(node: u32) -> bool {
  return atomicLoad(&links[node].parent) != NONE;
}

// Halves the path as it goes.
fn root_of(start: u32) -> u32 {
  var node = start;
  var parent = atomicLoad(&links[node].parent);
  while parent != node {
    let next = atomicLoad(&links[parent].parent);
    if next != parent {
      atomicMin(&links[node].parent, next);
    }
    node = parent;
    parent = next;
  }
  return node;
}

fn unite(one: u32, other: u32) {
  loop {
    let a = root_of(one);
    let b = root_of(other);
    if a == b || atomicCompareExchangeWeak(&links[max(a, b)].parent, max(a, b), min(a, b)).exchanged {
      break;
    }
  }
}

fn join_cell(tile: u32, cell: vec3u) {
  if (atomicOr(&links[own_node(tile, cell)].flags, JOINED) & JOINED) != 0 {
    return;
  }
  let first = leader_of(own_node(tile, cell));
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = leader_of(own_node(tile, cell + corner_offset(corner)));
    atomicMin(&links[node].parent, node);
    unite(first, node);
  }
}

// NONE if no corner of the cell has a piece.
fn piece_in(tile: u32, cell: vec3u) -> u32 {
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = leader_of(own_node(tile, cell + corner_offset(corner)));
    if is_used(node) {
      return root_of(node);
    }
  }
  return NONE;
}

fn part(root: u32) {
  if (atomicLoad(&links[root].flags) & PARTED) == 0 {
    atomicOr(&links[root].flags, PARTED);
  }
}

fn is_across_wall(node: u32, root: u32) -> bool {
  let own = node / BLOCK_NODES;
  for (var block = first_sibling(own); block != NONE; block = next_sibling(block)) {
    let other = block * BLOCK_NODES + node % BLOCK_NODES;
    let across = block != own && fragment_in(block) == fragment_in(own) && side_at(block, node) != side_at(own, node);
    if across && is_used(other) && root_of(other) != root {
      return true;
    }
  }
  return false;
}

fn tally(tile: u32, row: u32, steps: vec3u, broken: bool) {
  var root = NONE;
  if !broken {
    root = piece_in(tile, steps / CELL);
    if atomicLoad(&links[root].count) < LEAST_PIECE {
      atomicAdd(&links[root].count, 1);
    }
    if binned_word(IDS, row) < atomicLoad(&links[root].least_id) {
      atomicMin(&links[root].least_id, binned_word(IDS, row));
    }
  }
  let beside_wall = side_of(blocks.items[tiles.items[tile].blocks[0]].field_key) != 0;
  for (var index = 0u; index < NEIGHBOURS && (broken || beside_wall); index++) {
    let node = own_node(tile, place_stencil(steps).node + neighbour_offset(index));
    if broken && is_used(leader_of(node)) {
      part(root_of(leader_of(node)));
    } else if !broken && is_across_wall(node, root) {
      part(root);
    }
  }
}

fn rename(row: u32, root: u32) {
  var number = u32(RUBBLE);
  if root != NONE {
    if (atomicLoad(&links[root].flags) & PARTED) == 0 {
      return;
    }
    let own = RUBBLE + 1 + hash(atomicLoad(&links[root].least_id)) % FRAGMENT_NUMBERS;
    number = select(own, RUBBLE, atomicLoad(&links[root].count) < LEAST_PIECE);
  }
  let word = binned_word(FRAGMENTS, row);
  set_binned_word(FRAGMENTS, row, (number << FRICTION_BITS) + select(word % (1u << FRICTION_BITS), PIECE_FRICTION_STEPS, word == 0));
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(CLEARS)
  for (var node = group.x * AVERAGING_THREADS + thread; node < blocks.head.count * BLOCK_NODES; node += groups.x * AVERAGING_THREADS) {
    atomicStore(&links[node].parent, NONE);
    atomicStore(&links[node].flags, 0);
    atomicStore(&links[node].count, 0);
    atomicStore(&links[node].least_id, NONE);
  }
  @if(!CLEARS)
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    let item = &tiles.items[tile];
    for (var row = (*item).first + thread; row < (*item).first + (*item).count && is_firm((*item).material); row += AVERAGING_THREADS) {
      let position = load_position(row);
      if position.x == RETIRED {
        continue;
      }
      let steps = AXES * (position - origin_of((*item).key) * CELL);
      @if(JOINS || TALLIES) let broken = cracks((*item).material) && load_float(HISTORY + 1, row) >= 1;
      @if(JOINS)
      if !broken {
        join_cell(tile, steps / CELL);
      }
      @if(TALLIES) { tally(tile, row, steps, broken); }
      @if(NAMES) { rename(row, piece_in(tile, steps / CELL)); }
    }
  }
}
