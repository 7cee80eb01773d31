// Before a binning: finds the side of each thin wall that a particle lies near, and marks it.
import constants::{
  AXIS_WEIGHTS, CELL, CORNER_TIE, DISTANCE_STEPS, EXACT_SIDE_RANGE, MARKS, MARK_CELL, MARK_DEPTH, NEED_BOUND, NEED_CONTACT, NONE, RETIRED, SIDE_BITS,
  SIDE_RANGE, THREADS
};
import package::math::basics::hash;
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::{arm_to, piece_surface_for};
import package::mpm::columns::{particle_position, set_binned_word};
import package::mpm::grid::blocks::{AXES, CORNERS, cells_from, corner_offset, pack_key};
import package::mpm::grid::table::{BUCKET, RANK, rows_to_bin};
import package::mpm::multifield::marks::{has_mark, mark_bit, marks};

// Rows are still in the last binning's order, so those of a workgroup lie together and few pieces are near them.
// The least cell with its bits flipped, the greatest, and the pieces that are near.
var<workgroup> bounds: array<atomic<u32>, 6>;
var<workgroup> near_count: atomic<u32>;
var<workgroup> near: array<u32, THREADS>;
var<workgroup> row_count: u32;

fn side_facing(normal: vec3f) -> u32 {
  let size = AXIS_WEIGHTS * abs(normal);
  let axis = select(u32(size.y > size.x), 2, size.z > max(size.x, size.y));
  return 2 + 2 * axis + u32(normal[axis] < 0);
}

fn mark_at(point: vec3f, corner: u32) -> u32 {
  return hash(pack_key(vec3u(point / MARK_CELL) + corner_offset(corner))) % MARKS;
}

// The nearest wall has the least word.
fn mark_wall(piece: u32, position: vec3u) -> u32 {
  let cell = position / CELL;
  let local = cells_from(cell, position) + AXES * CORNER_TIE;
  let surface = piece_surface_for(piece, arm_to(pieces[piece].collider, cell, local), NEED_CONTACT, EXACT_SIDE_RANGE);
  if surface.distance >= SIDE_RANGE {
    return NONE;
  }
  let side = side_facing(surface.normal);
  let foot = vec3f(cell) + (local - surface.distance * surface.normal);
  let first = foot - MARK_DEPTH * surface.normal - MARK_CELL / 2;
  // All are read before any is written, so that they wait for memory together.
  var missing = 0u;
  for (var corner = 0u; corner < CORNERS; corner++) {
    missing |= u32(!has_mark(mark_at(first, corner), side)) << corner;
  }
  for (; missing != 0; missing &= missing - 1) {
    let mark = mark_at(first, firstTrailingBit(missing));
    atomicOr(&marks[mark / 4], mark_bit(mark, side));
  }
  return ((u32(DISTANCE_STEPS * max(surface.distance, 0)) << SIDE_BITS) + side) * MARKS + mark_at(foot, 0);
}

fn widen_bounds(cell: vec3u) {
  for (var at = 0u; at < 6; at++) {
    let word = select(~cell[at % 3], cell[at % 3], at >= 3);
    if word > atomicLoad(&bounds[at]) {
      atomicMax(&bounds[at], word);
    }
  }
}

fn list_if_near(piece: u32) {
  if piece >= frame.piece_count || world.colliders[pieces[piece].collider].thin == 0 {
    return;
  }
  let low = ~vec3u(atomicLoad(&bounds[0]), atomicLoad(&bounds[1]), atomicLoad(&bounds[2]));
  let half = AXES * vec3f(vec3u(atomicLoad(&bounds[3]), atomicLoad(&bounds[4]), atomicLoad(&bounds[5])) + 1 - low) / 2;
  let reach = length(half) + SIDE_RANGE;
  if low.x != NONE && piece_surface_for(piece, arm_to(pieces[piece].collider, low, half), NEED_BOUND, reach).distance < reach {
    near[atomicAdd(&near_count, 1)] = piece;
  }
}

fn classify_row(row: u32, rows: u32, thread: u32) {
  var position = vec3u(RETIRED);
  if row < rows {
    position = particle_position(row);
  }
  if position.x != RETIRED {
    widen_bounds(position / CELL);
  }
  var walls = vec2u(NONE);
  for (var first = 0u; first < frame.piece_count; first += THREADS) {
    atomicStore(&near_count, 0);
    workgroupBarrier();
    list_if_near(first + thread);
    workgroupBarrier();
    for (var at = 0u; at < atomicLoad(&near_count) && position.x != RETIRED; at++) {
      let wall = mark_wall(near[at], position);
      walls = vec2u(min(wall, walls.x), clamp(wall, walls.x, walls.y));
    }
    workgroupBarrier();
  }
  atomicStore(&bounds[thread % 6], 0);
  workgroupBarrier();
  if row < rows {
    set_binned_word(BUCKET, row, walls.x);
  }
  if walls.x != NONE {
    set_binned_word(RANK, row, walls.y);
  }
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  if thread == 0 {
    row_count = rows_to_bin();
  }
  let rows = workgroupUniformLoad(&row_count);
  for (var first = group.x * THREADS; first < rows; first += groups.x * THREADS) {
    classify_row(first + thread, rows, thread);
  }
}
