// Contacts of a free body that are known beforehand. Unlike a force, a stop pushes just as hard as it is pushed.
import package::math::basics::{conjugate, diagonal, rotate, solve};
import package::mpm::bindings::{frame, world};

// A motion is a velocity and a spin.
fn own_motion(index: u32) -> mat2x3f {
  return mat2x3f(world.colliders[index].own_velocity, world.colliders[index].own_spin);
}

// With a liquid's grip on it.
fn gyration_of(index: u32) -> mat3x3f {
  let collider = &world.colliders[index];
  @if(PROJECTION)
  if (*collider).grip_mass > 0 {
    let inertia = (*collider).mass * (*collider).gyration + diagonal((*collider).grip_inertia);
    return (1 / ((*collider).mass + (*collider).grip_mass)) * inertia;
  }
  return (*collider).gyration;
}

// How much too slow a motion is along a stop whose least speed is scaled by `share`.
fn shortfall(index: u32, at: u32, motion: mat2x3f, share: f32) -> f32 {
  let stop = world.colliders[index].stops[at];
  return share * stop[0].w - dot(stop[0].xyz, motion[0]) - dot(stop[1].xyz, motion[1]);
}

// The change of motion that adds `speed` along a stop.
fn push_along(index: u32, at: u32, speed: f32) -> mat2x3f {
  let collider = &world.colliders[index];
  let rotation = (*collider).rotation;
  let lever = (*collider).stops[at][1].xyz;
  let turn = rotate(rotation, solve(gyration_of(index), rotate(conjugate(rotation), lever / frame.cell_size))) / frame.cell_size;
  return speed / (1 + dot(lever, turn)) * mat2x3f((*collider).stops[at][0].xyz, turn);
}

// One sweep of projected Gauss-Seidel.
fn apply_stops(index: u32) {
  for (var at = 0u; at < world.colliders[index].stop_count; at++) {
    let push = push_along(index, at, max(shortfall(index, at, own_motion(index), 1), 0));
    world.colliders[index].own_velocity += push[0];
    world.colliders[index].own_spin += push[1];
  }
}
