// What the levels of the multigrid must know of periodic axes. On a coarse level a period may end inside a block.
import constants::{BLOCK_NODES, DIM, MIDDLE_CELL, NONE, PERIOD};
import package::mpm::grid::blocks::{node_in_block, origin_of, place_in_block};
import package::mpm::open::periodic::REPEATS;
import package::mpm::projection::cells::{cell_at, levels};

// Along each axis: a cell's place in the period, and that of its level's last cell.
fn place_in_period(cell: u32) -> array<vec3u, 2> {
  let block = &levels.items[cell / BLOCK_NODES];
  let along = origin_of((*block).key) + node_in_block(cell % BLOCK_NODES) - (MIDDLE_CELL >> (*block).level);
  return array(along, (max(PERIOD, vec3u(1)) - 1) >> vec3u((*block).level));
}

fn is_last(cell: u32) -> vec3<bool> {
  let place = place_in_period(cell);
  return REPEATS & (place[0] == place[1]);
}

// Where a period is a single cell, it is coupled to nothing but itself.
fn has_neighbours(cell: u32) -> vec3f {
  return vec3f(!REPEATS | (place_in_period(cell)[1] > vec3u(0)));
}

// `offset` is one step along one axis.
fn across_face(cell: u32, offset: vec3i) -> u32 {
  let place = place_in_period(cell);
  let crosses = REPEATS & (offset != vec3i(0)) & (place[0] == select(vec3u(0), place[1], offset > vec3i(0)));
  if !any(crosses) {
    return cell_at(cell, offset);
  }
  let block = levels.items[cell / BLOCK_NODES].neighbours[dot(vec3u(offset + 1), vec3u(1, 3, 9 * (DIM - 2)))];
  let there = select(node_in_block(cell % BLOCK_NODES), place[1] - place[0], crosses);
  return select(block * BLOCK_NODES + place_in_block(there), NONE, block == NONE);
}

// The first block of a period has nodes at both its ends.
fn is_at_seam(block: u32) -> bool {
  return any(REPEATS & (origin_of(levels.items[block].key) == vec3u(MIDDLE_CELL)));
}
