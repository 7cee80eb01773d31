// What passes between the liquid and each collider: the pressure's force −p ∇w, friction and the wall function's drag,
// and the hold of a stick collider on the nodes inside it. Drag comes after the projection, since before it even liquid
// at rest is falling.
import constants::{AREA_SPAN, BLOCK_NODES, BLUR, DIM, DRAGGED_DEPTH, NORMAL_YIELD, SAME_DISTANCE, SEPARATE, STICK};
import package::math::basics::open_share;
import package::mpm::bindings::{frame, nodes, pieces, world};
import package::mpm::colliders::impulses::{add_impulse, flush_impulses, free_slots};
import package::mpm::colliders::wall_function::wall_drag;
import package::mpm::projection::bodies::load_unit;
import package::mpm::projection::cells::{
  CENTER, MEAN_WEIGHTS, MOVE, NODE_VALUES, VELOCITY, VISCOUS, WALL, YIELD_STRESS, cell_layer, levels, node_entry, velocity_at,
  wall_layer
};
import package::mpm::projection::grip::grip_on;
import package::mpm::projection::motion::{pivot_of, wall_velocity};
import package::mpm::projection::openings::{
  Faces, TO_CENTER, arm_to_node, close_faces, mark_near, near_block, open_faces, stick_distance
};
import package::mpm::projection::thin_walls::surface_at;

@if(!GRIPS)
fn press_on(faces: ptr<function, Faces>, piece: u32, cell: u32) {
  let impulse = cell_layer(cell, CENTER).z;
  if impulse != 0 {
    let center = arm_to_node(pieces[piece].collider, cell) + TO_CENTER;
    close_faces(faces, piece, cell, center, surface_at(piece, center));
    let gradient = (*faces).slope * cell_layer(cell, MEAN_WEIGHTS).xyz;
    if any(gradient != vec3f(0)) {
      add_impulse(piece, pieces[piece].collider, center, -impulse * load_unit() * gradient, 1);
    }
  }
}

// The share of its speed along a wall that a node loses.
fn drag_share(node: u32, speed: f32, distance: f32, collider: u32) -> f32 {
  let values = cell_layer(node, NODE_VALUES);
  var shear = world.colliders[collider].friction * max(nodes[node_entry(node, MOVE)].w, 0) / values.x;
  @if(WALL_FUNCTION) {
    let height = frame.contact_radius * frame.cell_size;
    shear += 2 * height * speed * wall_drag(speed, values.y / values.x, height, 1);
  }
  return share_lost(node, speed, distance, collider, shear);
}

// The share of its speed that a node loses to a traction of `shear` times the density on the wall.
fn share_lost(node: u32, speed: f32, distance: f32, collider: u32, shear: f32) -> f32 {
  let values = cell_layer(node, NODE_VALUES);
  let inner = open_share(distance - AREA_SPAN);
  let outer = open_share(distance + AREA_SPAN);
  let area = (outer - inner) / (AREA_SPAN * (outer + inner) * frame.cell_size);
  // A light body would overshoot, and spin to and fro, if it had to take up more than its own momentum at once.
  let own = world.colliders[collider].mass_per_area;
  let reach = length(arm_to_node(collider, node) - pivot_of(collider));
  // Around a small body, the nodes have a far longer lever than its own mass, and more area than its surface.
  let spread = pow(max(reach / max(reach - distance, 0.5), 1), f32(DIM));
  let leverage = spread * max(reach * reach / max(world.colliders[collider].least_gyration, 1e-20), 2);
  let most = select(1, own / (own + DRAGGED_DEPTH * values.x * leverage), own > 0);
  return select(0, min(frame.dt * shear * area / speed, most), speed > 0);
}

// Gives whether the piece is the stick one that holds the node, which only one may be.
@if(!GRIPS)
fn drag_on(piece: u32, node: u32, held: bool) -> bool {
  let collider = pieces[piece].collider;
  let velocity = velocity_at(node);
  @if(WALL_FUNCTION) let drags = world.colliders[collider].boundary == SEPARATE;
  @else let drags = world.colliders[collider].boundary == SEPARATE && world.colliders[collider].friction > 0;
  if velocity.w == 0 || !(drags || (world.colliders[collider].boundary == STICK && !held)) {
    return false;
  }
  let arm = arm_to_node(collider, node);
  let surface = surface_at(piece, arm);
  var lost = velocity.xyz - wall_velocity(piece, arm);
  var sheared = vec3f(0);
  if drags {
    if abs(surface.distance) >= BLUR {
      return false;
    }
    lost -= dot(lost, surface.normal) * surface.normal;
    lost *= drag_share(node, length(lost), surface.distance, collider);
  } else {
    let nearest = wall_layer(node, WALL).w;
    if stick_distance(piece, arm, surface) > nearest + SAME_DISTANCE {
      return false;
    }
    lost *= f32(nearest <= 0);
    // The grip stage has already given a free body the viscous impulse.
    sheared = f32(world.colliders[collider].mass == 0) * wall_layer(node, VISCOUS).xyz;
  }
  nodes[node_entry(node, VELOCITY)] = velocity - vec4f(lost, 0);
  add_impulse(piece, collider, arm, load_unit() * (velocity.w * cell_layer(node, NODE_VALUES).x * lost + sheared), 1);
  return !drags;
}

// The particles' stress ends at a wall, and the wall must bear it, or a heap would slide along it and sink into it. So it
// stops the nodes beside it with up to the yield stress: across itself, and along itself too if liquid sticks to it.
@if(!GRIPS)
fn hold_on(piece: u32, node: u32) {
  let yield_stress = cell_layer(node, YIELD_STRESS).x;
  if yield_stress == 0 {
    return;
  }
  let collider = pieces[piece].collider;
  let arm = arm_to_node(collider, node);
  let surface = surface_at(piece, arm);
  if abs(surface.distance) >= BLUR {
    return;
  }
  let velocity = velocity_at(node);
  let density = cell_layer(node, NODE_VALUES).x;
  let relative = velocity.xyz - wall_velocity(piece, arm);
  let away = dot(relative, surface.normal);
  let slide = relative - away * surface.normal;
  let sticks = world.colliders[collider].boundary == STICK;
  var across = NORMAL_YIELD * yield_stress;
  // Any other wall cannot pull: it only pushes less.
  if !sticks && away >= 0 {
    across = clamp(nodes[node_entry(node, MOVE)].w, 0, across);
  }
  let along = share_lost(node, length(slide), surface.distance, collider, f32(sticks) * yield_stress / density);
  let lost = along * slide + share_lost(node, abs(away), surface.distance, collider, across / density) * away * surface.normal;
  nodes[node_entry(node, VELOCITY)] = velocity - vec4f(lost, 0);
  add_impulse(piece, collider, arm, load_unit() * velocity.w * density * lost, 1);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < levels.counts[0]; block += groups.x) {
    if levels.items[block].beside_collider == 0 {
      continue;
    }
    let cell = block * BLOCK_NODES + thread;
    var held = false;
    var faces = open_faces();
    for (var first = 0u; first < frame.piece_count; first += BLOCK_NODES) {
      mark_near(block, first, thread);
      for (var piece = first; piece < min(first + BLOCK_NODES, frame.piece_count); piece++) {
        if near_block[piece - first] != 0 {
          @if(GRIPS) { held |= grip_on(piece, cell, held); }
          @else {
            press_on(&faces, piece, cell);
            @if(VISCOPLASTIC) { hold_on(piece, cell); }
            held |= drag_on(piece, cell, held);
          }
        }
      }
      // The slots have more entries than a block has threads.
      workgroupBarrier();
      flush_impulses(thread);
      flush_impulses(thread + BLOCK_NODES);
      workgroupBarrier();
      free_slots(thread);
    }
  }
}
