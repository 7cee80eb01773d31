// How much the colliders leave open, a piece at a time. Each piece is blurred as P2G blurs the liquid: its open share is
// the integral of the B-spline up to the signed distance. So liquid that lies against a wall fills just what is open,
// wherever the grid's lines fall. A face's weight w is the mean of the shares at the centres on either side.
import constants::{BLOCK_NODES, BLOCK_SIDE, BLUR, COLLIDER_RANGE, DIM, JOINT_LIFT, LEAST_OPEN, NEED_BOUND, NEED_CONTACT, PLANE};
import package::math::basics::open_share;
import package::math::lanes::with_face;
import package::mpm::bindings::{frame, pieces, world};
import package::mpm::colliders::geometry::{arm_to, piece_surface_for};
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_coordinates, node_in_block, origin_of};
import package::mpm::projection::cells::{AXES, face_offset, levels};
import package::mpm::projection::joints::{add_joint, no_joints, seal_joints};
import package::mpm::projection::seam::is_at_seam;
import package::mpm::projection::thin_walls::{are_parted, is_creased, surface_at};
import package::shapes::primitives::Surface;

// From a node to its cell's centre.
const TO_CENTER = 0.5 * vec3f(AXES);

// What the pieces so far leave open at a point: their normals, each times what it closes, and then the share.
alias Opening = vec4f;
const ALL_OPEN = Opening(0, 0, 0, 1);

// The faces of one cell.
struct Faces {
  // The low ones, and the high ones.
  weights: mat2x3f,
  // Of the factors by which the last piece cut the weights: along each axis the mean, and the difference over that.
  mean: vec3f,
  slope: vec3f,
  // A bit for each face whose next one, further into a piece, is closed.
  last_open: u32,
  // At the centre beyond each face, and then at its own.
  openings: array<Opening, 7>,
  // Whether the last piece has a crease by this cell.
  creased: bool,
  // What `seal_joints` gives for the last piece.
  sealed: u32,
}

// For a round of 64 pieces, 1 for each that is near the block.
var<workgroup> near_block: array<u32, BLOCK_NODES>;

fn open_faces() -> Faces {
  let openings = array(ALL_OPEN, ALL_OPEN, ALL_OPEN, ALL_OPEN, ALL_OPEN, ALL_OPEN, ALL_OPEN);
  return Faces(mat2x3f(vec3f(1), vec3f(1)), vec3f(1), vec3f(0), 0, openings, false, 0);
}

// From a collider's centre to a node.
fn arm_to_node(collider: u32, node: u32) -> vec3f {
  let key = levels.items[node / BLOCK_NODES].key;
  @if(PERIODIC) { return arm_to(collider, node_coordinates(key, node % BLOCK_NODES), vec3f(0)); }
  @else { return arm_to(collider, origin_of(key), vec3f(node_in_block(node % BLOCK_NODES))); }
}

fn is_near_block(piece: u32, block: u32) -> bool {
  @if(PERIODIC)
  if is_at_seam(block) {
    return true;
  }
  const HALF = f32(BLOCK_SIDE) * TO_CENTER;
  const RANGE = length(HALF) + COLLIDER_RANGE;
  let arm = arm_to_node(pieces[piece].collider, block * BLOCK_NODES) + HALF;
  return piece_surface_for(piece, arm, NEED_BOUND, RANGE).distance < RANGE;
}

// Every thread calls it, and tests one piece.
fn mark_near(block: u32, first: u32, thread: u32) {
  workgroupBarrier();
  near_block[thread] = u32(first + thread < frame.piece_count && is_near_block(first + thread, block));
  workgroupBarrier();
}

// Pieces at right angles close independent parts. Those that face each other close different parts, so that a box on a
// floor leaves no gap; and those that face the same way close the same part.
fn with_piece(opening: Opening, surface: Surface) -> Opening {
  let own = open_share(surface.distance);
  let cosine = dot(opening.xyz, surface.normal) / max(length(opening.xyz), LEAST_OPEN);
  let aligned = select(max(opening.w + own - 1, 0), min(opening.w, own), cosine > 0);
  return select(Opening(opening.xyz + (1 - own) * surface.normal, mix(opening.w * own, aligned, abs(cosine))), opening, own == 1);
}

fn sealed_by(wall: u32, cell: u32, center: vec3f) -> u32 {
  var joints = no_joints();
  for (var other = 0u; other < frame.piece_count; other++) {
    if other != wall && (frame.piece_count > BLOCK_NODES || near_block[other % BLOCK_NODES] != 0) {
      let arm = arm_to_node(pieces[other].collider, cell) + TO_CENTER;
      add_joint(&joints, piece_surface_for(other, arm, NEED_CONTACT, 1 + JOINT_LIFT), 1 + JOINT_LIFT);
    }
  }
  return seal_joints(wall, &joints, center);
}

// `here` is the piece's surface from the cell's centre.
fn close_faces(faces: ptr<function, Faces>, piece: u32, cell: u32, center: vec3f, here: Surface) {
  @if(THIN_WALLS) {
    (*faces).sealed = 0;
    if world.colliders[pieces[piece].collider].thin != 0 && here.distance < BLUR + 1 {
      (*faces).sealed = sealed_by(piece, cell, center);
    }
  }
  (*faces).openings[6] = with_piece((*faces).openings[6], here);
  (*faces).creased = false;
  var factors = mat2x3f(vec3f(1), vec3f(1));
  for (var face = 0u; face < 2 * DIM && here.distance < BLUR + 1; face++) {
    let offset = vec3f(face_offset(face));
    let there = surface_at(piece, center + offset);
    (*faces).openings[face] = with_piece((*faces).openings[face], there);
    let shares = vec2f((*faces).openings[6].w, (*faces).openings[face].w);
    (*faces).creased |= is_creased(piece, here, there);
    let sealed = ((*faces).sealed & (1u << face)) != 0;
    let closed = min(shares.x, shares.y) <= LEAST_OPEN || sealed || are_parted(piece, center, offset, here, there);
    // A closed face's weight goes to the last open one. Lost, it would make the piece bear as if it were that much thicker.
    let further = min(here.distance - dot(here.normal, offset), there.distance + dot(there.normal, offset));
    (*faces).last_open |= u32(open_share(further) <= LEAST_OPEN) << face;
    let inherited = f32(((*faces).last_open >> face) & 1) * min(shares.x, shares.y);
    let before = (*faces).weights[face % 2][face / 2];
    if before > 0 {
      let weight = select((shares.x + shares.y + inherited) / 2, 0, closed);
      (*faces).weights = with_face((*faces).weights, face, weight);
      factors = with_face(factors, face, weight / before);
    }
  }
  (*faces).mean = (factors[0] + factors[1]) / 2;
  (*faces).slope = select(vec3f(0), (factors[1] - factors[0]) / (*faces).mean, (*faces).mean > vec3f(0));
}

// A bit for each corner of a cell that lies beyond a thin wall.
fn hidden_corners(piece: u32, center: vec3f, here: Surface, creased: bool) -> u32 {
  var hidden = 0u;
  for (var corner = 0u; corner < CORNERS && pieces[piece].primitive != PLANE; corner++) {
    let offset = vec3f(corner_offset(corner)) - TO_CENTER;
    if creased || here.distance + dot(here.normal, offset) < 0 {
      hidden |= u32(are_parted(piece, center, offset, here, surface_at(piece, center + offset))) << corner;
    }
  }
  return hidden;
}

// The distance to a stick piece. One thinner than a cell counts as thicker, or it could pass between the nodes.
fn stick_distance(piece: u32, arm: vec3f, surface: Surface) -> f32 {
  if surface.distance >= BLUR || surface.distance < -0.5 {
    return surface.distance;
  }
  let thin = surface_at(piece, arm - (surface.distance + 1) * surface.normal).distance > 0;
  return surface.distance - 0.5 * f32(thin);
}
