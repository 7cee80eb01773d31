// Viscosity by backward Euler, in the full stress form so that a rigid turn is free of it (Batty and Bridson 2008):
//   ρ (u − u*) = Δt ∇ · μ (∇u + ∇uᵀ).
// The unknowns are the nodes outside stick colliders. The Laplacian acts along the cells' edges, and meets a stick
// collider at its true distance. The last pressure's gradient is added before and taken out after, or the weight of
// liquid at rest would shear it. Three kernels weigh the cells, set up the system, and take its solution.
import constants::{BLOCK_NODES, BLOCK_SIDE, DIM, LEAST_FILL, LEAST_SHARE, MOST_FILL, NEAREST_WALL, NONE};
import package::math::lanes::with_face;
import package::mpm::bindings::{frame, nodes};
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_in_block};
import package::mpm::projection::cells::{
  AXES, NODE_VALUES, VELOCITY, VISCOUS, WALL, around_bit, cell_at, cell_layer, divides, face_corner, face_offset, joined, levels,
  node_entry, velocity_at, wall_entry, wall_layer, walls
};
import package::mpm::projection::matrix::{CYCLED, Row, SOLUTION, cycle, cycle_entry, krylov, krylov_entry, row_of};
import package::math::basics::open_share;
import package::mpm::projection::solve::begin_solve;

var<workgroup> shared_count: u32;

// For the kernel that writes to the levels, whose barriers need a count that is known to be uniform.
fn finest_blocks(thread: u32) -> u32 {
  if thread == 0 {
    shared_count = levels.counts[0];
  }
  return workgroupUniformLoad(&shared_count);
}

// The share of what a stick collider leaves open that is liquid. Zero if the node has no unknown.
fn free_fill(node: u32) -> f32 {
  let distance = wall_layer(node, WALL).w;
  return select(0, min(velocity_at(node).w / max(open_share(distance), LEAST_SHARE), MOST_FILL), distance > 0);
}

// μ Δt / Δx², times the fill. Zero if a corner is in the air, or beyond a wall.
fn cell_viscosity(cell: u32) -> f32 {
  var sums = vec2f(0);
  var least = 1.0;
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    if wall_layer(node, WALL).w > 0 {
      sums += vec2f(free_fill(node) * cell_layer(node, NODE_VALUES).y, 1);
      least = select(min(least, free_fill(node)), 0, divides(cell, corner));
    }
  }
  return select(0, frame.dt / (frame.cell_size * frame.cell_size) * sums.x / sums.y, sums.y > 0 && least > LEAST_FILL);
}

// The change of velocity that the remembered pressure would make.
fn last_change(node: u32) -> vec3f {
  let own = cell_layer(node, NODE_VALUES);
  var sums = vec3f(0);
  var weights = vec3f(0);
  let own_side = joined(node);
  for (var face = 0u; face < 2 * DIM; face++) {
    let other = cell_at(node, face_offset(face));
    let weight = select(0, velocity_at(other).w, (own_side & around_bit(face_offset(face))) != 0) * vec3f(face_offset(face));
    sums += weight * (own.z - cell_layer(other, NODE_VALUES).z);
    weights += abs(weight);
  }
  return select(vec3f(0), frame.dt / frame.cell_size * sums / (weights * own.x), weights * own.x > vec3f(0));
}

// The gradient of a corner's shape function at the cell's centre.
fn shape_slope(corner: u32) -> vec3f {
  return vec3f(AXES) * (4 * vec3f(corner_offset(corner)) - 2) / f32(CORNERS);
}

// A block and one node around it: z, and the weight of the node's cell.
const PADDED_SIDE = BLOCK_SIDE + 2;
const PADDED_STRIDES = vec3u(1, PADDED_SIDE, PADDED_SIDE * PADDED_SIDE * (DIM - 2));
const PADDED_NODES = PADDED_SIDE * PADDED_SIDE * select(1, PADDED_SIDE, DIM == 3);
var<workgroup> padded: array<vec4f, PADDED_NODES>;

// Every thread calls it, before `transposed_part`.
fn load_padded(block: u32, thread: u32) {
  for (var at = thread; at < PADDED_NODES; at += BLOCK_NODES) {
    let place = vec3u(at % PADDED_SIDE, at / PADDED_SIDE % PADDED_SIDE, at / (PADDED_SIDE * PADDED_SIDE));
    let node = cell_at(block * BLOCK_NODES, vec3i(place) - AXES);
    padded[at] = vec4f(cycle[cycle_entry(select(node, 0, node == NONE), CYCLED)].xyz, wall_layer(node, VISCOUS).w);
  }
  workgroupBarrier();
}

// ∫ μ ∇zᵀ : ∇N for the node's shape function N, with one point to a cell.
fn transposed_part(node: u32) -> vec3f {
  var sum = vec3f(0);
  for (var own = 0u; own < CORNERS; own++) {
    let first = dot(node_in_block(node % BLOCK_NODES) + 1 - corner_offset(own), PADDED_STRIDES);
    var part = vec3f(0);
    for (var corner = 0u; corner < CORNERS; corner++) {
      part += dot(padded[first + dot(corner_offset(corner), PADDED_STRIDES)].xyz, shape_slope(own)) * shape_slope(corner);
    }
    sum += select(vec3f(0), padded[first].w * part, padded[first].w > 0);
  }
  return sum;
}

fn edge_coupling(node: u32, face: u32) -> f32 {
  var sum = 0.0;
  for (var index = 0u; index < CORNERS / 2; index++) {
    sum += wall_layer(cell_at(node, min(face_offset(face), vec3i(0)) - face_corner(face / 2, index)), VISCOUS).w;
  }
  return sum / f32(CORNERS / 2);
}

@if(WRITES_LEVELS)
fn assemble(node: u32) {
  let wall = wall_layer(node, WALL);
  let velocity = velocity_at(node);
  var sides = mat2x3f();
  var row = Row();
  row.mass = free_fill(node) * cell_layer(node, NODE_VALUES).x;
  var given = row.mass * (velocity.xyz + last_change(node));
  for (var face = 0u; face < 2 * DIM && row.mass > 0; face++) {
    let other = wall_layer(cell_at(node, face_offset(face)), WALL);
    let coupling = edge_coupling(node, face);
    if other.w > 0 {
      sides = with_face(sides, face, coupling);
    } else {
      let way = max(wall.w / (wall.w - other.w), NEAREST_WALL);
      row.held += coupling / way;
      given += coupling * ((1 / way - 1) * wall.xyz + other.xyz);
    }
  }
  let free = select(vec3f(0), velocity.xyz - frame.dt * frame.gravity, velocity.w > 0);
  let guess = vec4f(select(wall.xyz, free, wall.w > 0), 0);
  begin_solve(node, Row(sides[0], row.held, sides[1], row.mass), vec4f(given, 0), guess, row.mass);
}

@if(UPDATES_GRID)
fn take_solution(node: u32) {
  let before = velocity_at(node);
  if before.w == 0 {
    return;
  }
  let wall = wall_layer(node, WALL);
  let change = last_change(node);
  let velocity = select(wall.xyz, krylov[krylov_entry(node, SOLUTION)].xyz, wall.w > 0);
  let stopped = before.w * cell_layer(node, NODE_VALUES).x * (before.xyz + change - wall.xyz);
  let held = row_of(node).held;
  walls[wall_entry(node, VISCOUS)] = vec4f(select(stopped, held * (velocity - wall.xyz), wall.w > 0), held);
  nodes[node_entry(node, VELOCITY)] = vec4f(velocity - change, before.w);
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(WRITES_LEVELS) let count = finest_blocks(thread);
  @else let count = levels.counts[0];
  for (var block = group.x; block < count; block += groups.x) {
    let node = block * BLOCK_NODES + thread;
    @if(WEIGHS) { walls[wall_entry(node, VISCOUS)].w = cell_viscosity(node); }
    @if(WRITES_LEVELS) { assemble(node); }
    @if(UPDATES_GRID) { take_solution(node); }
  }
}
