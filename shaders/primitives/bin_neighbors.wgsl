// The neighbour search that `GridBinner.neighborWgsl` hands to users.
import constants::{
  SILT_BINDING, SILT_CELL_COUNT, SILT_CELLS, SILT_DIM, SILT_GROUP, SILT_INVERSE_CELL_SIZE, SILT_ORIGIN
};
import package::primitives::bin_cell::{siltCellAt, siltCellIndex};
import package::primitives::layout::SiltGrid;

@group(SILT_GROUP) @binding(SILT_BINDING) var<storage, read> siltOffsets: array<u32>;
@group(SILT_GROUP) @binding(SILT_BINDING + 1) var<storage, read> siltIndices: array<u32>;

const SILT_GRID = SiltGrid(SILT_ORIGIN, SILT_INVERSE_CELL_SIZE, SILT_CELLS, SILT_CELL_COUNT);
const SILT_CELLS_AROUND = select(9, 27, SILT_DIM == 3);

struct SiltNeighbors {
  // The point that `siltNextNeighbor` found last.
  index: u32,
  slot: u32,
  end: u32,
  cellsDone: i32,
  corner: vec3i,
}

@if(THREE_D)
fn siltNeighbors(position: vec3f) -> SiltNeighbors {
  return SiltNeighbors(0u, 0u, 0u, 0, siltCellAt(SILT_GRID, position) - 1);
}

@if(!THREE_D)
fn siltNeighbors(position: vec2f) -> SiltNeighbors {
  return SiltNeighbors(0u, 0u, 0u, 0, siltCellAt(SILT_GRID, vec3f(position, 0.0)) - vec3i(1, 1, 0));
}

fn siltNextNeighbor(search: ptr<function, SiltNeighbors>) -> bool {
  while ((*search).slot == (*search).end) {
    let done = (*search).cellsDone;
    if (done == SILT_CELLS_AROUND) { return false; }
    (*search).cellsDone++;
    let cell = siltCellIndex(SILT_GRID, (*search).corner + vec3i(done % 3, done / 3 % 3, done / 9));
    if (cell < SILT_CELL_COUNT) {
      (*search).slot = siltOffsets[cell];
      (*search).end = siltOffsets[cell + 1u];
    }
  }
  (*search).index = siltIndices[(*search).slot];
  (*search).slot++;
  return true;
}
