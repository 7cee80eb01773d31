// The solutions' gradients at the nodes: along each axis, the mean of −Δx / (ρ θ) over the faces that meet there and
// touch liquid on its side of any wall, by their weights. The pressure's changes the velocity, and the volume
// correction's shifts particles.
import constants::{BLOCK_NODES, DIM, NONE};
import package::math::lanes::with_lane_4f;
import package::mpm::grid::blocks::CORNERS;
import package::mpm::projection::capillarity::air_impulse;
import package::mpm::projection::cells::{
  CENTER, CONDUCTANCES, FACES, cell_at, cell_entry, cell_layer, cells, divides, face_corner, is_beside_liquid, levels, unit,
  velocity_at
};
import package::mpm::projection::matrix::{DIRECTION, IMAGE, SOLUTION, krylov, krylov_entry};

// The solve is over, so these take two of its layers. A change's last number has a bit for each axis that it knows.
const CHANGE = DIRECTION;
const SHIFT = IMAGE;

fn solution_at(cell: u32) -> vec2f {
  return select(krylov[krylov_entry(select(cell, 0, cell == NONE), SOLUTION)].xy, vec2f(0), cell == NONE);
}

fn take_gradient(node: u32) {
  var change = vec4f(0);
  var shift = vec4f(0);
  let matters = is_beside_liquid(node) && velocity_at(node).w > 0;
  for (var axis = 0u; axis < DIM && matters; axis++) {
    var sums = vec3f(0);
    for (var index = 0u; index < CORNERS / 2; index++) {
      let offset = -face_corner(axis, index);
      let cell = cell_at(node, offset);
      let conductance = cell_layer(cell, CONDUCTANCES)[axis];
      let before = cell_at(node, offset - unit(axis));
      let corner = u32(dot(offset, -vec3i(1, 2, 4)));
      if conductance > 0 && !divides(cell, corner) && !divides(before, corner | (1u << axis)) {
        var drop = solution_at(before) - solution_at(cell);
        @if(TENSION) { drop.x += air_impulse(before) - air_impulse(cell); }
        sums += vec3f(conductance * drop, cell_layer(cell, FACES)[axis]);
      }
    }
    if sums.z > 0 {
      change = with_lane_4f(change, axis, sums.x / sums.z);
      shift = with_lane_4f(shift, axis, sums.y / sums.z);
      change.w += f32(1u << axis);
    }
  }
  krylov[krylov_entry(node, CHANGE)] = change;
  if change.w > 0 {
    krylov[krylov_entry(node, SHIFT)] = shift;
  }
  if is_beside_liquid(node) {
    cells[cell_entry(node, CENTER)].z = solution_at(node).x;
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < levels.counts[0] * BLOCK_NODES; node += groups.x * BLOCK_NODES) {
    take_gradient(node);
  }
}
