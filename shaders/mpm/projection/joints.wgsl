// Where a thin wall stands on another piece, the grid goes on inside that piece and would lead around the wall's end. So a
// point in there also counts as where it would be if it were lifted out.
import constants::{DIM, JOINTS, JOINT_LIFT};
import package::mpm::grid::blocks::{CORNERS, corner_offset};
import package::mpm::projection::cells::{AXES, face_offset};
import package::mpm::projection::thin_walls::{is_beyond, surface_at};
import package::shapes::primitives::Surface;

// The tangent planes of the other pieces that are nearest to a point beside a wall: each normal, and its distance.
alias Joints = array<vec4f, JOINTS>;

fn no_joints() -> Joints {
  var joints = Joints();
  for (var at = 0u; at < JOINTS; at++) {
    joints[at].w = 1e6;
  }
  return joints;
}

fn add_joint(joints: ptr<function, Joints>, found: Surface, range: f32) {
  var farthest = 0u;
  for (var at = 1u; at < JOINTS; at++) {
    farthest = select(farthest, at, (*joints)[at].w > (*joints)[farthest].w);
  }
  if found.distance < min(range, (*joints)[farthest].w) {
    (*joints)[farthest] = vec4f(found.normal, found.distance);
  }
}

// Lifts a point out of the planes. It is given as an offset from the point at which they were found.
fn lifted(joints: ptr<function, Joints>, offset: vec3f) -> vec3f {
  var moved = offset;
  for (var at = 0u; at < JOINTS; at++) {
    moved += max(JOINT_LIFT - dot((*joints)[at], vec4f(moved, 1)), 0) * (*joints)[at].xyz;
  }
  return moved;
}

// A bit for each of a cell's faces that a joint closes, and from the ninth bit on for each corner that it hides.
fn seal_joints(wall: u32, joints: ptr<function, Joints>, center: vec3f) -> u32 {
  if (*joints)[0].w >= 1 + JOINT_LIFT {
    return 0;
  }
  let start = lifted(joints, vec3f(0));
  let here = surface_at(wall, center + start);
  var sealed = 0u;
  for (var index = 0u; index < 2 * DIM + CORNERS; index++) {
    let corner = index - 2 * DIM;
    let offset = select(vec3f(corner_offset(corner)) - 0.5 * vec3f(AXES), vec3f(face_offset(index)), index < 2 * DIM);
    let end = lifted(joints, offset);
    if (any(start != vec3f(0)) || any(end != offset)) && is_beyond(wall, center + start, end - start, here) {
      sealed |= 1u << select(8 + corner, index, index < 2 * DIM);
    }
  }
  return sealed;
}
