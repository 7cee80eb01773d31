// What the colliders mean for each node and cell (after Batty, Bertails and Bridson 2007): the open share O, the faces'
// weights w, and the nearest stick collider. A collider that moves at u pushes u · ∇w into a cell, for its own part of ∇w.
import constants::{BLOCK_NODES, BLUR, BODIES_PER_CELL, STICK};
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::piece_velocity;
import package::mpm::grid::blocks::CORNERS;
import package::mpm::projection::cells::{
  AXES, BODIES, FACES, MEAN_WEIGHTS, NODE_VALUES, VISCOUS, WALL, cell_entry, cells, levels, plan, wall_entry, walls
};
import package::mpm::projection::motion::wall_velocity;
import package::mpm::projection::openings::{
  ALL_OPEN, Faces, Opening, TO_CENTER, arm_to_node, close_faces, hidden_corners, mark_near, near_block, open_faces,
  stick_distance, with_piece
};
import package::mpm::projection::thin_walls::surface_at;

struct Boundary {
  node: Opening,
  wall: vec4f,
  // The product of the pieces' means, and the sum of their slopes times their velocities.
  mean: vec3f,
  flux: vec3f,
  hidden: u32,
  bodies: array<vec4f, BODIES_PER_CELL>,
}

const NO_BOUNDARY = Boundary(ALL_OPEN, vec4f(0, 0, 0, BLUR), vec3f(1), vec3f(0), 0, array<vec4f, BODIES_PER_CELL>());

fn add_piece(boundary: ptr<function, Boundary>, faces: ptr<function, Faces>, piece: u32, cell: u32) {
  let collider = pieces[piece].collider;
  let arm = arm_to_node(collider, cell);
  let surface = surface_at(piece, arm);
  (*boundary).node = with_piece((*boundary).node, surface);
  if world.colliders[collider].boundary == STICK {
    let distance = stick_distance(piece, arm, surface);
    (*boundary).wall = select((*boundary).wall, vec4f(wall_velocity(piece, arm), distance), distance < (*boundary).wall.w);
  }
  let center = arm + TO_CENTER;
  let here = surface_at(piece, center);
  close_faces(faces, piece, cell, center, here);
  let slope = (*faces).slope;
  let hidden = hidden_corners(piece, center, here, (*faces).creased) | ((*faces).sealed >> 8);
  (*boundary).hidden |= hidden;
  @if(THIN_WALLS) { (*boundary).hidden |= (world.colliders[collider].thin * hidden) << 8; }
  (*boundary).mean *= (*faces).mean;
  (*boundary).flux += slope * piece_velocity(piece, center);
  for (var slot = 0u; slot < BODIES_PER_CELL && world.colliders[collider].mass > 0 && any(slope != vec3f(0)); slot++) {
    let share = (*boundary).bodies[slot];
    if share.w == 0 || share.w == f32(collider + 1) {
      (*boundary).bodies[slot] = vec4f(share.xyz + slope, f32(collider + 1));
      break;
    }
  }
}

fn store_boundary(cell: u32, boundary: Boundary, weights: mat2x3f) {
  cells[cell_entry(cell, NODE_VALUES)].w = boundary.node.w;
  cells[cell_entry(cell, FACES)] = vec4f(weights[0], dot(boundary.mean, boundary.flux));
  // In a gap so narrow that it has no corner, the cell would be a sink for liquid.
  let in_gap = countOneBits(boundary.hidden & 0xff) == CORNERS && dot(weights[0] + weights[1], vec3f(AXES)) > 0;
  cells[cell_entry(cell, MEAN_WEIGHTS)] = vec4f(boundary.mean, select(f32(boundary.hidden), 0, in_gap));
  if plan.has_walls != 0 {
    walls[wall_entry(cell, WALL)] = boundary.wall;
    walls[wall_entry(cell, VISCOUS)] = vec4f(0);
  }
  for (var slot = 0u; slot < BODIES_PER_CELL * plan.has_bodies; slot++) {
    walls[wall_entry(cell, BODIES + slot)] = vec4f(boundary.mean, 1) * boundary.bodies[slot];
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < levels.counts[0]; block += groups.x) {
    let cell = block * BLOCK_NODES + thread;
    if levels.items[block].beside_collider == 0 {
      store_boundary(cell, NO_BOUNDARY, mat2x3f(vec3f(1), vec3f(1)));
      continue;
    }
    var boundary = NO_BOUNDARY;
    var faces = open_faces();
    for (var first = 0u; first < frame.piece_count; first += BLOCK_NODES) {
      mark_near(block, first, thread);
      for (var piece = first; piece < min(first + BLOCK_NODES, frame.piece_count); piece++) {
        if near_block[piece - first] != 0 {
          add_piece(&boundary, &faces, piece, cell);
        }
      }
    }
    store_boundary(cell, boundary, faces.weights);
  }
}
