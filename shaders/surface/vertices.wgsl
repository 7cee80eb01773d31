// Each vertex's place and normal: where the field is zero along its edge, or on the wall that it has run into.
import constants::{BURIED, CUTS, DIM, MARGIN, NONE, RIM_GAP, SQUEEZE, SUNK, THREADS, TOUCHING, UPRIGHT};
import package::math::lanes::with_lane;
import package::surface::blocks::{NODES, blocks, mesher, node_beside, position_of, unit};
import package::surface::colliders::wall_at;
import package::surface::layers::{INSIDE, cut_flag, depth_in, low_in};

@group(0) @binding(20) var<storage, read> field: array<u32>;
@group(0) @binding(21) var<storage, read> edges: array<u32>;
@group(0) @binding(22) var<storage, read_write> positions: array<f32>;
@group(0) @binding(23) var<storage, read_write> normals: array<f32>;

struct Vertex {
  position: vec3f,
  normal: vec3f,
}

fn next_to(node: u32, axis: u32, way: i32) -> u32 {
  let other = node_beside(node, way * unit(axis));
  return select(other, node, other == NONE || (field[node] & cut_flag(axis, way > 0)) != 0);
}

// By central differences, or from one side where the other has no node or lies across a wall.
fn slope_at(node: u32) -> vec3f {
  var slope = vec3f(0);
  for (var axis = 0u; axis < DIM && node != NONE; axis++) {
    let below = next_to(node, axis, -1);
    let above = next_to(node, axis, 1);
    slope = with_lane(slope, axis, (depth_in(field[above]) - depth_in(field[below])) * select(0.5, 1, below == node || above == node));
  }
  return slope;
}

// Lays a point on the nearest wall, and then takes it out of the others at a corner. A point of the free surface, whose
// normal is `level`, stays at its level. The result's normal is the way into the walls.
fn lay_on_walls(block: u32, start: vec3f, snaps: bool, level: vec3f) -> Vertex {
  var laid = Vertex(start, vec3f(0));
  var sunk = vec3f(0);
  for (var turn = 0u; turn <= DIM; turn++) {
    let wall = wall_at(block, laid.position);
    if wall.distance > select(-TOUCHING, 1, snaps && turn == 0) {
      break;
    }
    // Where the surface is nearly parallel to the wall, its level would lead too far.
    let cosine = select(0, dot(wall.normal, level), turn == 0);
    let along = wall.normal - level * cosine * saturate(4 * (0.9 - abs(cosine)));
    laid.position -= along * wall.distance / max(dot(along, wall.normal), 0.1);
    sunk += wall.normal * (SQUEEZE * wall.distance - SUNK);
    laid.normal -= wall.normal;
  }
  return Vertex(laid.position + sunk, laid.normal);
}

// The step that takes a vertex on a wall up to the rim, if that is under a voxel away along an axis. The faces between them
// have the normals of both, and so should be too thin to see.
fn toward_rim(node: u32, inward: vec3f) -> vec3f {
  var step = vec3f(0);
  var steepest = 0.0;
  for (var side = 0u; side < 2 * DIM; side++) {
    let way = 2 * i32(side % 2) - 1;
    let beyond = depth_in(field[next_to(node, side / 2, way)]);
    let drop = depth_in(field[node]) - beyond;
    if beyond <= 0 && drop > steepest && abs(inward[side / 2]) <= UPRIGHT {
      steepest = drop;
      step = vec3f(way * unit(side / 2)) * max(depth_in(field[node]) / drop - RIM_GAP, 0);
    }
  }
  return step;
}

fn vertex_on(lower: u32, axis: u32) -> Vertex {
  let upper = node_beside(lower, unit(axis));
  let rises = (field[lower] & INSIDE) != 0;
  let within = select(upper, lower, rises);
  let without = select(lower, upper, rises);
  let outward = select(-1.0, 1.0, rises) * vec3f(unit(axis));
  let inner = field[within];
  let outer = select(field[without], 0, without == NONE);
  let meets_wall = (inner & cut_flag(axis, rises)) != 0 || (outer & BURIED) != 0;
  let crossing = clamp(depth_in(inner) / (depth_in(inner) - min(depth_in(outer), 0)), MARGIN, 1 - MARGIN);
  let share = select(crossing, 0, meets_wall);
  var vertex = Vertex(vec3f(position_of(within)) + share * outward, vec3f(0));
  if !meets_wall {
    let falling = -mix(slope_at(within), slope_at(without), share);
    // Across a sheet one node thick, central differences cancel.
    let least = max((depth_in(inner) - depth_in(outer)) / 2, 1e-6);
    vertex.normal = normalize(select(falling, outward * max(dot(falling, outward), least), outward != vec3f(0)));
  }
  if low_in(inner | outer) == INSIDE {
    return vertex;
  }
  let snaps = meets_wall || ((inner & CUTS) != 0 && (outer & CUTS) != 0);
  let laid = lay_on_walls(lower / NODES, vertex.position, snaps, vertex.normal);
  if !meets_wall {
    return Vertex(laid.position, vertex.normal);
  }
  // Only now, or it could cross the middle of a thin wall.
  let step = toward_rim(within, laid.normal);
  var position = laid.position + SUNK * outward + step;
  // It may have led into another wall.
  if any(step != vec3f(0)) {
    position = lay_on_walls(lower / NODES, position, false, vec3f(0)).position;
  }
  return Vertex(position, normalize(laid.normal + 1e-6 * outward));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var index = thread.x; index < blocks.head.vertices; index += groups.x * THREADS) {
    let vertex = vertex_on(edges[index] / 4, edges[index] % 4);
    for (var axis = 0u; axis < DIM; axis++) {
      positions[DIM * index + axis] = mesher.origin[axis] + mesher.voxel_size * vertex.position[axis];
      normals[DIM * index + axis] = vertex.normal[axis];
    }
  }
}
