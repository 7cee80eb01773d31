// The transfers of a particle beside a thin wall. G2P is a least-squares fit of a linear field to the nodes on its own side,
// which for a whole stencil is APIC's. One layer of nodes cannot show the change across it. That part is taken from what
// holds at a wall: no shear, no divergence, and the pressure of the liquid's weight.
import constants::{DIM, FIT_SOFTNESS, FLAT_WALL_WEIGHT, RETURN_RATE};
import package::math::basics::{IDENTITY, outer};
import package::mpm::averaging::interpolate::{STRIDES, core_nodes};
import package::mpm::averaging::sums::{CORE_NODES, CORE_START, CORE_STRIDES, CORE_WORDS};
import package::mpm::averaging::to_grid::{PLANES, core};
import package::mpm::bindings::{frame, pieces};
import package::mpm::colliders::geometry::{arm_to, piece_velocity};
import package::mpm::grid::blocks::{NEIGHBOURS, neighbour_offset};
import package::mpm::projection::sides::lever_and_weight;
import package::mpm::stencil::Stencil;
import package::mpm::tiles::workgroup::rounded_product;

// Like `add_to_core`, but only for the nodes on the particle's own side.
fn add_to_own_nodes(stencil: Stencil, beyond: u32, weight: f32, value: vec4f, q: mat3x4f) {
  for (var left = ~beyond & ((1u << NEIGHBOURS) - 1); left != 0; left &= left - 1) {
    let node = lever_and_weight(stencil, firstTrailingBit(left));
    let terms = rounded_product(node.w, value + q * node.xyz);
    let at = dot(stencil.node + neighbour_offset(firstTrailingBit(left)) - CORE_START, CORE_STRIDES);
    for (var plane = 0u; plane <= u32(DIM); plane++) {
      atomicAdd(&core[plane * CORE_WORDS + at], terms[select(plane, 3, plane == DIM)]);
    }
    atomicAdd(&core[(PLANES - 1) * CORE_WORDS + at], rounded_product(node.w, vec4f(weight)).x);
  }
}

// The fits of the layers VELOCITY and MOVE, each in the form that `interpolate` gives.
struct Fit {
  flow: mat4x4f,
  moves: mat4x4f,
}

fn moments_of(value: vec4f, node: vec4f) -> mat4x4f {
  let share = node.w * value;
  return mat4x4f(node.x * share, node.y * share, node.z * share, share);
}

fn symmetric_inverse(matrix: mat3x3f) -> mat3x3f {
  return (1 / determinant(matrix)) * mat3x3f(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
}

// The change across a cell, as far as the nodes show it.
fn seen_slopes(moments: mat4x4f, centroid: vec3f, inverse: mat3x3f) -> mat3x4f {
  let sum = moments[3];
  return mat3x4f(moments[0] - centroid.x * sum, moments[1] - centroid.y * sum, moments[2] - centroid.z * sum) * inverse;
}

// `sticky` is one more than the number of a piece that liquid sticks to. That stands in for the nodes beyond it.
fn fit_own_nodes(stencil: Stencil, origin: vec3u, beyond: u32, sticky: u32, density: f32) -> Fit {
  var sums = Fit();
  var levers = mat4x4f();
  var of_wall = mat4x4f();
  for (var index = 0u; index < NEIGHBOURS; index++) {
    let node = lever_and_weight(stencil, index);
    let place = stencil.node + neighbour_offset(index);
    if (beyond & (1u << index)) == 0 {
      let at = dot(place - CORE_START, STRIDES);
      sums.flow += moments_of(core_nodes[at], node);
      sums.moves += moments_of(core_nodes[CORE_NODES + at], node);
      levers += moments_of(vec4f(node.xyz, 1), node);
    } else if sticky != 0 {
      of_wall += moments_of(vec4f(piece_velocity(sticky - 1, arm_to(pieces[sticky - 1].collider, origin, vec3f(place))), 0), node);
    }
  }
  let total = levers[3].w;
  let centroid = levers[3].xyz / total;
  var spread = mat3x3f(levers[0].xyz, levers[1].xyz, levers[2].xyz) - outer(levers[3].xyz, centroid);
  if DIM == 2 {
    spread[2].z = 0.25;
  }
  let inverse = symmetric_inverse((1 - FIT_SOFTNESS) * spread + (FIT_SOFTNESS / 4) * IDENTITY);
  let unseen = IDENTITY - spread * inverse;
  let seen = seen_slopes(sums.flow, centroid, inverse);
  var slopes = mat3x3f(seen[0].xyz, seen[1].xyz, seen[2].xyz);
  slopes -= transpose(slopes) * unseen;
  slopes -= (slopes[0].x + slopes[1].y + slopes[2].z) / max(unseen[0].x + unseen[1].y + unseen[2].z, 1) * unseen;
  var velocity = sums.flow[3].xyz / total - slopes * centroid;
  if sticky != 0 {
    let all = sums.flow + of_wall;
    slopes = 4 * mat3x3f(all[0].xyz, all[1].xyz, all[2].xyz);
    velocity = all[3].xyz;
  }
  let gradient = transpose(seen_slopes(sums.moves, centroid, inverse))[3] + density * frame.cell_size * (unseen * frame.gravity);
  let moves = sums.moves[3] / total + vec4f(RETURN_RATE * max(1 - total / FLAT_WALL_WEIGHT, 0) * centroid, -dot(gradient, centroid));
  return Fit(
    mat4x4f(vec4f(slopes[0], seen[0].w), vec4f(slopes[1], seen[1].w), vec4f(slopes[2], seen[2].w), vec4f(velocity, 0)),
    mat4x4f(vec4f(gradient.x), vec4f(gradient.y), vec4f(gradient.z), moves),
  );
}
