// From a position to a cell. These names end up in users' shaders, hence their prefix.
import constants::{SILT_MAX_COORDINATE_BITS, SILT_MIN_SCALED, SILT_REACH, SILT_RUN_BITS};
import package::primitives::layout::SiltGrid;

// A cell so far out that it is in no grid, and neither are its neighbours.
const SILT_NOWHERE = 0x40000000;

fn siltCellAt(grid: SiltGrid, position: vec3f) -> vec3i {
  // Compares bits, because WGSL may assume that there is no NaN or infinity.
  if (any((bitcast<vec3u>(position) & vec3u(0x7fffffffu)) >= vec3u(SILT_MAX_COORDINATE_BITS))) {
    return vec3i(SILT_NOWHERE);
  }
  let scaled = (position - grid.origin) * grid.inverseCellSize;
  if (any(abs(scaled) >= vec3f(SILT_REACH))) { return vec3i(SILT_NOWHERE); }
  return vec3i(floor(select(scaled, vec3f(), abs(scaled) < vec3f(SILT_MIN_SCALED))));
}

// The low SILT_RUN_BITS bits of the result differ between any two of the 27 cells around a point. So those never
// share a bucket, and a search needs no list of the buckets that it has been to.
fn siltHashCell(cell: vec3i, buckets: u32) -> u32 {
  let bits = bitcast<vec3u>(cell);
  let along = bits.x + 3u * bits.y + 9u * bits.z;
  var hash = (along >> SILT_RUN_BITS) * 0x9e3779b1u + bits.y * 0x85ebca77u + bits.z * 0xc2b2ae3du;
  hash = (hash ^ (hash >> 15u)) * 0x2c1b3c6du;
  hash ^= hash >> 13u;
  return (hash % (buckets >> SILT_RUN_BITS)) * (1u << SILT_RUN_BITS) + (along & ((1u << SILT_RUN_BITS) - 1u));
}

// The cell's entry in the counts and offsets. It is `grid.cellCount` for a cell outside the grid.
fn siltCellIndex(grid: SiltGrid, cell: vec3i) -> u32 {
  if (grid.cells.x == 0) {
    return select(siltHashCell(cell, grid.cellCount), grid.cellCount, cell.x > 2 * SILT_REACH);
  }
  if (any(cell < vec3i()) || any(cell >= grid.cells)) { return grid.cellCount; }
  return u32(cell.x + grid.cells.x * (cell.y + grid.cells.y * cell.z));
}
