// Where the colliders are among the nodes: each node's flags, and the share of it that they leave open.
import constants::{ALIKE, BURIED, DIM, LAYER, LEAST_SLANT, NEAR_WALL, OPPOSED, THREADS, WALL_RANGE};
import package::shapes::primitives::Surface;
import package::surface::blocks::{NODES, blocks, position_of, unit};
import package::surface::colliders::{near_count, near_piece, surface_of};
import package::surface::layers::{cut_flag, pack_wall};

@group(0) @binding(20) var<storage, read_write> walls: array<u32>;

// What a node holds of a lattice of particles that ends `distance` away.
fn open_share(distance: f32) -> f32 {
  let near = clamp(distance, -1, 1);
  return 0.5 + near - near * abs(near) / 2;
}

// An edge passes through a piece if its ends are nearest to opposite sides of it.
fn cuts_by(piece: u32, point: vec3f, wall: Surface) -> u32 {
  var cuts = 0u;
  for (var axis = 0u; axis < DIM; axis++) {
    if abs(wall.normal[axis]) < LEAST_SLANT {
      continue;
    }
    let other = surface_of(piece, point - sign(wall.normal[axis]) * vec3f(unit(axis)));
    if wall.distance + other.distance < 1 && dot(wall.normal, other.normal) < OPPOSED {
      cuts |= cut_flag(axis, wall.normal[axis] < 0);
    }
  }
  return cuts;
}

fn wall_word(node: u32) -> u32 {
  let point = vec3f(position_of(node));
  var nearest = Surface(vec3f(0), WALL_RANGE);
  var open = 1.0;
  var cuts = 0u;
  for (var index = 0u; index < near_count(node / NODES); index++) {
    let piece = near_piece(node / NODES, index);
    let wall = surface_of(piece, point);
    if wall.distance >= 1 {
      continue;
    }
    let share = open_share(wall.distance);
    open = select(open * share, min(open, share), dot(wall.normal, nearest.normal) > ALIKE);
    if wall.distance > -WALL_RANGE {
      cuts |= cuts_by(piece, point, wall);
    }
    if wall.distance < nearest.distance {
      nearest = wall;
    }
  }
  return pack_wall(cuts | select(select(0, NEAR_WALL, nearest.distance < LAYER), BURIED, nearest.distance < -LAYER), open);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < blocks.head.blocks * NODES; node += groups.x * THREADS) {
    walls[node] = wall_word(node);
  }
}
