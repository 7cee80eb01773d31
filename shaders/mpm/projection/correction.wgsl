// Corrects the nodes' velocities, and gives G2P their shifts and pressures. A node just outside the liquid, or just
// inside a wall, has no face to take a gradient from, and takes the mean of its neighbours'.
import constants::{AIR, BLOCK_NODES, DIM, NONE};
import package::mpm::bindings::{frame, nodes};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_offset};
import package::mpm::projection::cells::{
  AXES, CENTER, CONDUCTANCES, FACES, MOVE, NODE_VALUES, VELOCITY, around_bit, around_offset, cell_at, cell_layer,
  divides, face_offset, is_beside_liquid, joined, levels, node_entry, plan, velocity_at
};
import package::mpm::projection::gradient::{CHANGE, SHIFT};
import package::mpm::projection::matrix::{krylov, krylov_entry};

// The change, the shift, and 1 along each axis where those are known.
fn gradient_at(node: u32) -> mat3x3f {
  let change = krylov[krylov_entry(node, CHANGE)];
  if change.w == 0 {
    return mat3x3f();
  }
  return mat3x3f(change.xyz, krylov[krylov_entry(node, SHIFT)].xyz, vec3f(corner_offset(u32(change.w))));
}

// A node that has liquid has all its neighbours.
fn extended(node: u32) -> mat2x3f {
  let own = gradient_at(node);
  if all(own[2] == vec3f(AXES)) {
    return mat2x3f(own[0], own[1]);
  }
  var sums = mat3x3f();
  let own_side = joined(node);
  for (var index = 0u; index < NEIGHBOURS; index++) {
    if (own_side & (1u << index)) != 0 {
      sums += gradient_at(cell_at(node, around_offset(index)));
    }
  }
  // Behind a thin part that does not divide the grid, the nearest is beyond the closed face.
  for (var face = 0u; face < 2 * DIM; face++) {
    let axis = face / 2;
    let next = cell_at(node, face_offset(face));
    let behind = own[2][axis] + sums[2][axis] == 0 && cell_layer(next, FACES)[axis] == 0;
    if behind && (own_side & joined(next) & around_bit(face_offset(face))) != 0 {
      let beyond = cell_at(node, 2 * face_offset(face));
      let along = f32(beyond != NONE) * abs(vec3f(face_offset(face)));
      let found = gradient_at(select(beyond, node, beyond == NONE));
      sums += mat3x3f(along * found[0], along * found[1], along * found[2]);
    }
  }
  let share = (1 - own[2]) / max(sums[2], vec3f(1));
  return mat2x3f(own[0] + share * sums[0], own[1] + share * sums[1]);
}

// From each cell of liquid around the node that is `step` from this one, along the gradient; and their weight.
fn cells_around(node: u32, step: vec3i, slope: vec3f) -> vec2f {
  var sums = vec2f(0);
  for (var corner = 0u; corner < CORNERS; corner++) {
    let offset = step - vec3i(corner_offset(corner));
    let cell = cell_at(node, offset);
    if cell_layer(cell, CONDUCTANCES).w != AIR && !divides(cell, corner) {
      let center = cell_layer(cell, CENTER);
      sums += center.w * vec2f(center.z + dot(slope, vec3f(offset) + 0.5), 1);
    }
  }
  return sums;
}

// The pressure's impulse at a node.
// It is exact at rest, also at a wall or the surface. Viscosity needs that as far out as the change reaches, since it takes
// this pressure's gradient for the next change. Any shortfall would lift the surface's particles off.
fn impulse_at(node: u32, change: vec3f) -> f32 {
  let slope = cell_layer(node, NODE_VALUES).x * change;
  var sums = cells_around(node, vec3i(0), slope);
  let faces = select(0, 2 * DIM * plan.viscous, sums.y == 0);
  for (var face = 0u; face < faces; face++) {
    if (joined(node) & around_bit(face_offset(face))) != 0 {
      sums += cells_around(node, face_offset(face), slope);
    }
  }
  return select(0, sums.x / sums.y, sums.y > 0);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < levels.counts[0] * BLOCK_NODES; node += groups.x * BLOCK_NODES) {
    var moved = vec4f(0);
    if is_beside_liquid(node) && velocity_at(node).w > 0 {
      let gradient = extended(node);
      nodes[node_entry(node, VELOCITY)] += vec4f(gradient[0], 0);
      moved = vec4f(gradient[1], impulse_at(node, gradient[0]) * frame.cell_size / frame.dt);
    }
    nodes[node_entry(node, MOVE)] = moved;
  }
}
