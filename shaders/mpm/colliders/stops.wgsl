// Contacts of a free body that are known beforehand. Unlike a force, a stop pushes just as hard as it is pushed.
import package::math::basics::{conjugate, rotate, solve};
import package::mpm::bindings::{frame, world};

// One sweep of projected Gauss-Seidel.
fn apply_stops(index: u32) {
  let collider = &world.colliders[index];
  let rotation = (*collider).rotation;
  for (var at = 0u; at < (*collider).stop_count; at++) {
    let normal = (*collider).stops[at][0];
    let lever = (*collider).stops[at][1].xyz;
    let turn = rotate(rotation, solve((*collider).gyration, rotate(conjugate(rotation), lever / frame.cell_size))) / frame.cell_size;
    let short = normal.w - dot(normal.xyz, (*collider).own_velocity) - dot(lever, (*collider).own_spin);
    let push = max(short, 0) / (1 + dot(lever, turn));
    (*collider).own_velocity += push * normal.xyz;
    (*collider).own_spin += push * turn;
  }
}
