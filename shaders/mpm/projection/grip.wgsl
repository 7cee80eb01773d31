// A stick collider that is a free body. The viscosity solve has held the liquid to the motion that the body had before this
// step. Left to answer that force by its own mass, a light body would overshoot without end. So for the rest of the step
// it also has the mass of the liquid's grip: what a change of its velocity would cost that liquid in one step.
// A variant of `loads` sums the force and the grip. Two kernels here answer them, and tell the cells of the new motion.
import constants::{BLOCK_NODES, COLLIDER_RANGE, DIM, NEED_CONTACT, SAME_DISTANCE, STICK};
import package::mpm::bindings::{blocks, frame, pieces, world};
import package::mpm::colliders::geometry::piece_surface_for;
import package::mpm::colliders::impulses::{add_impulse, take_load};
import package::mpm::colliders::motion::add_load;
import package::mpm::projection::bodies::{load_unit, push_of_bodies};
import package::mpm::projection::cells::{
  FACES, NODE_VALUES, VISCOUS, WALL, cell_at, cell_entry, cell_layer, cells, face_offset, levels, velocity_at, wall_layer
};
import package::mpm::projection::motion::{answer_load, pivot_of, steer_along_stops};
import package::mpm::projection::openings::{arm_to_node, stick_distance};
import package::mpm::projection::solve::solver;

// Whether a wall holds the node from a side that does not face the piece.
@if(GRIPS)
fn is_wedged(node: u32, normal: vec3f) -> bool {
  var wedged = false;
  for (var face = 0u; face < 2 * DIM; face++) {
    let offset = face_offset(face);
    wedged |= dot(vec3f(offset), normal) > -SAME_DISTANCE && wall_layer(cell_at(node, offset), WALL).w <= 0;
  }
  return wedged;
}

// The cost if the liquid's change fades evenly over `COLLIDER_RANGE`: its inertia, its shear, and the hold of other walls.
// The true change is the one that costs least, so this is never too little. A mass that is too great only slows the answer.
@if(GRIPS)
fn grip_at(node: u32, normal: vec3f, distance: f32) -> f32 {
  let followed = saturate(1 - distance / COLLIDER_RANGE);
  let values = velocity_at(node).w * cell_layer(node, NODE_VALUES);
  let inertia = values.x + f32(is_wedged(node, normal)) * wall_layer(node, VISCOUS).w;
  let shear = values.y * frame.dt / (frame.cell_size * frame.cell_size);
  return followed * followed * inertia + 4 * min(followed, 1 - followed) * shear / (COLLIDER_RANGE * COLLIDER_RANGE);
}

// Gives whether the piece is the stick one that holds the node, which only one may be.
@if(GRIPS)
fn grip_on(piece: u32, node: u32, held: bool) -> bool {
  let collider = pieces[piece].collider;
  if velocity_at(node).w == 0 || world.colliders[collider].boundary != STICK {
    return false;
  }
  let arm = arm_to_node(collider, node);
  let surface = piece_surface_for(piece, arm, NEED_CONTACT, COLLIDER_RANGE);
  let distance = stick_distance(piece, arm, surface);
  let holds = !held && distance <= wall_layer(node, WALL).w + SAME_DISTANCE;
  if world.colliders[collider].mass > 0 {
    let grip = grip_at(node, surface.normal, distance) / frame.particle_fill;
    if grip > 0 {
      add_impulse(piece, collider, arm, f32(holds) * load_unit() * wall_layer(node, VISCOUS).xyz / grip, grip);
    }
  }
  return holds;
}

// Gives the change of its pivot's velocity, and of its spin.
@if(WRITES_WORLD)
fn answer_grip(index: u32) -> mat2x3f {
  let collider = &world.colliders[index];
  if (*collider).mass == 0 || (*collider).boundary != STICK {
    return mat2x3f();
  }
  var load = take_load(index);
  add_load(index, load);
  if frame.settling != 0 {
    return mat2x3f();
  }
  (*collider).grip_mass = load.mass;
  (*collider).grip_inertia = load.inertia;
  // The grip resists what gravity has already given the body.
  let resisted = load.mass / frame.dt * ((*collider).earlier_velocity - (*collider).own_velocity);
  load.force += resisted;
  load.torque += cross(pivot_of(index), resisted);
  load.torque += load.inertia * frame.cell_size / frame.dt * ((*collider).earlier_spin - (*collider).own_spin);
  let before = mat2x3f((*collider).velocity, (*collider).spin);
  answer_load(index, load);
  steer_along_stops(index);
  let turn = (*collider).spin - before[1];
  return mat2x3f((*collider).velocity - before[0] + frame.cell_size * cross(turn, pivot_of(index)), turn);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  @if(WRITES_WORLD)
  if thread.x < frame.collider_count && blocks.head.ready != 0 {
    solver.responses[thread.x] = answer_grip(thread.x);
  }
  @if(!WRITES_WORLD)
  for (var cell = thread.x; cell < levels.counts[0] * BLOCK_NODES; cell += groups.x * BLOCK_NODES) {
    if levels.items[cell / BLOCK_NODES].beside_collider != 0 {
      cells[cell_entry(cell, FACES)].w += push_of_bodies(cell);
    }
  }
}
