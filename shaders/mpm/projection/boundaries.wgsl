// How much of each face the colliders leave open (after Batty, Bertails and Bridson 2007). Each piece is blurred as P2G
// blurs the liquid: its open share is the integral of the B-spline up to the signed distance. So liquid that lies
// against a wall fills just what is open, wherever the grid's lines fall. A face's weight w is the mean of the shares at
// the centres on either side, multiplied over the pieces. A collider that moves at u pushes u · ∇w into a cell.
import constants::{
  BLOCK_NODES, BLOCK_SIDE, BLUR, BODIES_PER_CELL, COLLIDER_RANGE, DIM, LEAST_OPEN, NEED_BOUND, NEED_CONTACT, OPPOSED, STICK
};
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::{arm_to, collider_velocity, piece_surface_for};
import package::mpm::grid::blocks::{node_in_block, origin_of};
import package::mpm::projection::cells::{
  AXES, BODIES, FACES, MEAN_WEIGHTS, NODE_VALUES, VISCOUS, WALL, cell_entry, cells, face_offset, levels, wall_entry, walls
};
import package::shapes::primitives::Surface;

// From a node to its cell's centre.
const TO_CENTER = 0.5 * vec3f(AXES);

// For a round of 64 pieces, 1 for each that is near the block.
var<workgroup> near_block: array<u32, BLOCK_NODES>;

// One piece's part in a cell, along each axis: the low face's weight, the mean of both, and their difference over that.
struct Closing {
  low: vec3f,
  mean: vec3f,
  slope: vec3f,
}

struct Boundary {
  open: f32,
  wall: vec4f,
  faces: Closing,
  bodies: array<vec4f, BODIES_PER_CELL>,
}

fn open_share(distance: f32) -> f32 {
  let size = min(abs(distance), BLUR);
  let rest = BLUR - size;
  let beyond = select(0.5 - 0.75 * size + size * size * size / 3, rest * rest * rest / 6, size > 0.5);
  return select(beyond, 1 - beyond, distance > 0);
}

fn surface_at(piece: u32, arm: vec3f) -> Surface {
  return piece_surface_for(piece, arm, NEED_CONTACT, BLUR);
}

// From the centre of a piece's collider to a node.
fn arm_to_node(piece: u32, node: u32) -> vec3f {
  let origin = origin_of(levels.items[node / BLOCK_NODES].key);
  return arm_to(pieces[piece].collider, origin, vec3f(node_in_block(node % BLOCK_NODES)));
}

// Every thread calls it, and tests one piece.
fn mark_near(block: u32, first: u32, thread: u32) {
  const HALF = f32(BLOCK_SIDE) * TO_CENTER;
  const RANGE = length(HALF) + COLLIDER_RANGE;
  let piece = first + thread;
  workgroupBarrier();
  if piece < frame.piece_count {
    let arm = arm_to_node(piece, block * BLOCK_NODES) + HALF;
    near_block[thread] = u32(piece_surface_for(piece, arm, NEED_BOUND, RANGE).distance < RANGE);
  }
  workgroupBarrier();
}

fn close_faces(piece: u32, center: vec3f) -> Closing {
  let here = surface_at(piece, center);
  let own = open_share(here.distance);
  var sides = mat2x3f(vec3f(1), vec3f(1));
  for (var face = 0u; face < 2 * DIM && here.distance < BLUR + 1; face++) {
    let offset = vec3f(face_offset(face));
    let there = surface_at(piece, center + offset);
    let other = open_share(there.distance);
    // Each centre lies behind the other's side of a thin wall.
    let behind = here.distance + dot(here.normal, offset) < 0 && there.distance - dot(there.normal, offset) < 0;
    let closed = min(own, other) <= LEAST_OPEN || (behind && dot(here.normal, there.normal) < OPPOSED);
    sides[face % 2][face / 2] = select((own + other) / 2, 0, closed);
  }
  let mean = (sides[0] + sides[1]) / 2;
  return Closing(sides[0], mean, select(vec3f(0), (sides[1] - sides[0]) / mean, mean > vec3f(0)));
}

// To a stick piece. One that is thinner than a cell counts as thicker, or it could pass between the nodes.
fn stick_distance(piece: u32, arm: vec3f, surface: Surface) -> f32 {
  if surface.distance >= BLUR || surface.distance < -0.5 {
    return surface.distance;
  }
  let thin = surface_at(piece, arm - (surface.distance + 1) * surface.normal).distance > 0;
  return surface.distance - 0.5 * f32(thin);
}

// The slopes in `boundary` are summed times the colliders' velocities.
fn add_piece(boundary: ptr<function, Boundary>, piece: u32, cell: u32) {
  let collider = pieces[piece].collider;
  let arm = arm_to_node(piece, cell);
  let surface = surface_at(piece, arm);
  (*boundary).open *= open_share(surface.distance);
  if world.colliders[collider].boundary == STICK {
    let distance = stick_distance(piece, arm, surface);
    (*boundary).wall = select((*boundary).wall, vec4f(collider_velocity(collider, arm), distance), distance < (*boundary).wall.w);
  }
  let closing = close_faces(piece, arm + TO_CENTER);
  (*boundary).faces.low *= closing.low;
  (*boundary).faces.mean *= closing.mean;
  (*boundary).faces.slope += closing.slope * collider_velocity(collider, arm + TO_CENTER);
  for (var slot = 0u; slot < BODIES_PER_CELL && world.colliders[collider].mass > 0 && any(closing.slope != vec3f(0)); slot++) {
    let share = (*boundary).bodies[slot];
    if share.w == 0 || share.w == f32(collider + 1) {
      (*boundary).bodies[slot] = vec4f(share.xyz + closing.slope, f32(collider + 1));
      break;
    }
  }
}

fn store_boundary(cell: u32, boundary: Boundary) {
  let faces = boundary.faces;
  cells[cell_entry(cell, NODE_VALUES)].w = boundary.open;
  cells[cell_entry(cell, FACES)] = vec4f(faces.low, dot(faces.mean, faces.slope));
  cells[cell_entry(cell, MEAN_WEIGHTS)] = vec4f(faces.mean, 0);
  walls[wall_entry(cell, WALL)] = boundary.wall;
  walls[wall_entry(cell, VISCOUS)] = vec4f(0);
  for (var slot = 0u; slot < BODIES_PER_CELL; slot++) {
    walls[wall_entry(cell, BODIES + slot)] = vec4f(faces.mean, 1) * boundary.bodies[slot];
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
    var boundary = Boundary(1, vec4f(0, 0, 0, BLUR), Closing(vec3f(1), vec3f(1), vec3f(0)), array<vec4f, BODIES_PER_CELL>());
    for (var first = 0u; first < frame.piece_count; first += BLOCK_NODES) {
      mark_near(block, first, thread);
      for (var piece = first; piece < min(first + BLOCK_NODES, frame.piece_count); piece++) {
        if near_block[piece - first] != 0 {
          add_piece(&boundary, piece, cell);
        }
      }
    }
    store_boundary(cell, boundary);
  }
}
