// A matrix with five or seven points on each level: (A x)_i = Σ c_ij (x_i − x_j) + (held_i + mass_i) x_i. `held` is the
// coupling to neighbours that are held at zero. A coarser level adds up 2^dim cells, and halves their couplings.
// The matrix acts alike on each number of a vector, so one solve serves several right-hand sides.
import constants::{BLOCK_NODES, CYCLE_LAYERS, DIM, KRYLOV_LAYERS, MATRIX_LAYERS, NONE};
import package::mpm::grid::blocks::{CORNERS, corner_of, corner_offset, node_in_block, place_in_block};
import package::mpm::projection::cells::{cell_at, entry, first_block, levels, plan, unit};
import package::mpm::projection::seam::{across_face, has_neighbours, is_last};

@group(0) @binding(65) var<storage, read_write> matrix: array<vec4f>;
@group(0) @binding(66) var<storage, read_write> cycle: array<vec4f>;
@group(0) @binding(67) var<storage, read_write> krylov: array<vec4f>;

// Layers of `cycle`, on every level: the right-hand side, which on the finest is the residual r; the solution after the
// way down; and that after the way up, which on the finest is z.
const GIVEN = 0u;
const SMOOTHED = 1u;
const CYCLED = 2u;

// Layers of `krylov`, on the finest level only: x, p, s and w of conjugate gradients.
const SOLUTION = 0u;
const DIRECTION = 1u;
const IMAGE = 2u;
const PRODUCT = 3u;

// A cell has an unknown if it has a mass.
struct Row {
  // The couplings across the low and the high faces.
  low: vec3f,
  held: f32,
  high: vec3f,
  mass: f32,
}

fn cycle_entry(cell: u32, layer: u32) -> u32 {
  return entry(cell, layer, CYCLE_LAYERS);
}

fn krylov_entry(cell: u32, layer: u32) -> u32 {
  return entry(cell, layer, KRYLOV_LAYERS);
}

fn row_of(cell: u32) -> Row {
  let low = matrix[entry(cell, 0, MATRIX_LAYERS)];
  let high = matrix[entry(cell, 1, MATRIX_LAYERS)];
  return Row(low.xyz, low.w, high.xyz, high.w);
}

fn set_row(cell: u32, row: Row) {
  matrix[entry(cell, 0, MATRIX_LAYERS)] = vec4f(row.low, row.held);
  matrix[entry(cell, 1, MATRIX_LAYERS)] = vec4f(row.high, row.mass);
}

// The cell across a face, or this one if they are not coupled. So nothing is read where the solve has written nothing.
fn coupled(cell: u32, offset: vec3i, coupling: f32) -> u32 {
  @if(PERIODIC) { return select(cell, across_face(cell, offset), coupling > 0); }
  @else { return select(cell, cell_at(cell, offset), coupling > 0); }
}

// One row of A x, for a layer of `cycle`. Differences keep it exact where the pressure is high.
fn times(row: Row, cell: u32, layer: u32) -> vec4f {
  let own = cycle[cycle_entry(cell, layer)];
  var sum = (row.held + row.mass) * own;
  for (var axis = 0u; axis < DIM; axis++) {
    sum += row.low[axis] * (own - cycle[cycle_entry(coupled(cell, -unit(axis), row.low[axis]), layer)]);
    sum += row.high[axis] * (own - cycle[cycle_entry(coupled(cell, unit(axis), row.high[axis]), layer)]);
  }
  return sum;
}

// The first of a cell's children, or NONE if their block has no unknown.
fn first_child(cell: u32) -> u32 {
  let place = 2 * node_in_block(cell % BLOCK_NODES);
  let block = levels.items[cell / BLOCK_NODES].children[corner_of(place)];
  if block == NONE || levels.items[block].wet == 0 {
    return NONE;
  }
  return block * BLOCK_NODES + place_in_block(place);
}

fn coarsen(cell: u32) {
  let first = first_child(cell);
  var sum = Row();
  for (var corner = 0u; corner < CORNERS && first != NONE; corner++) {
    let row = row_of(first + place_in_block(corner_offset(corner)));
    let high = vec3f(corner_offset(corner));
    sum = Row(sum.low + (1 - high) * row.low / 2, sum.held + row.held / 2, sum.high + high * row.high / 2, sum.mass + row.mass);
    // The last cell of a period may be its parent's only one along that axis.
    @if(PERIODIC) { sum.high += (1 - high) * vec3f(is_last(first)) * row.high / 2; }
  }
  @if(PERIODIC) { sum = Row(has_neighbours(cell) * sum.low, sum.held, has_neighbours(cell) * sum.high, sum.mass); }
  set_row(cell, sum);
}

fn has_wet_child(block: u32) -> bool {
  var wet = false;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let child = levels.items[block].children[corner];
    wet |= child != NONE && levels.items[child].wet != 0;
  }
  return wet;
}

// Makes one level's matrix from that of the level before.
@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index < levels.counts[plan.index] * BLOCK_NODES; index += groups.x * BLOCK_NODES) {
    let cell = first_block(plan.index) * BLOCK_NODES + index;
    coarsen(cell);
    if index % BLOCK_NODES == 0 {
      levels.items[cell / BLOCK_NODES].wet = u32(has_wet_child(cell / BLOCK_NODES));
    }
  }
}
