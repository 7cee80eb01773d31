// Surface tension. The explicit solver gives the nodes near a surface the acceleration 2 σ κ ∇c / ρ (Brackbill et al. 1992). The
// incompressible one takes σ κ for the pressure of the air beside them (Kang et al. 2000).
import constants::{BLOCK_NODES, BLOCK_SIDE, DEEP_FILL, DIM, FIELDS, FILTER_REACH, MOST_WALLS, NEED_BLURRED, NONE, WALL_RANGE};
import package::mpm::averaging::sums::{CORE_SIDE, CORE_START, core_sum, core_units};
import package::mpm::bindings::{blocks, frame, materials, nodes, pieces, tiles};
import package::mpm::colliders::geometry::{arm_to, piece_surface_for};
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_offset, first_node, node_coordinates, node_in_block, place_in_block};
import package::mpm::multifield::keys::{coupling_at, first_sibling, is_divided, next_sibling};
import package::mpm::tension::curvature::{HALO_NODES, HALO_SIDE, HALO_STRIDES, Walls, curvature_at, halo};
import package::mpm::tiles::reduce::{group_sum, metadata_of};
import package::mpm::world::is_spare_substep;

@group(0) @binding(30) var<storage, read> neighbours: array<u32>;

fn sibling_after(block: u32) -> u32 {
  @if(MULTIFIELD) { return next_sibling(block); }
  @else { return NONE; }
}

fn fill_at(block: u32, node: u32) -> f32 {
  if block == NONE {
    return 0;
  }
  // Each field has the fill of all on its side of a wall.
  @if(MULTIFIELD)
  if is_divided(block) {
    var sides = vec2f(0);
    for (var each = first_sibling(block); each != NONE; each = next_sibling(each)) {
      let side = nodes[coupling_at(each, node)].z;
      sides = max(sides, nodes[first_node(each, 0) + node].w * vec2f(1 - side, side));
    }
    return sides.x + sides.y;
  }
  return nodes[first_node(block, 0) + node].w;
}

fn load_halo(block: u32, thread: u32) {
  for (var at = thread; at < HALO_NODES; at += BLOCK_NODES) {
    let place = vec3u(at % HALO_SIDE, at / HALO_SIDE % HALO_SIDE, at / (HALO_SIDE * HALO_SIDE)) + BLOCK_SIDE - FILTER_REACH;
    let link = dot(place / BLOCK_SIDE, vec3u(1, 3, 9 * (DIM - 2)));
    halo[at] = fill_at(neighbours[NEIGHBOURS * block + link], place_in_block(place * vec3u(1, 1, DIM - 2)));
  }
}

// What the group of tiles that starts at this one has given a node, in proportion to its volume.
fn group_weight(tile: u32, corner: u32, node: u32) -> f32 {
  @if(PROJECTION) {
    let place = corner_offset(corner) * BLOCK_SIDE + node_in_block(node) - CORE_START;
    // Before the core's first node, a place wraps around.
    return select(0, core_sum(tile, core_units(tile), min(place, vec3u(CORE_SIDE - 1))).weight, all(place < vec3u(CORE_SIDE)));
  }
  @else {
    let metadata = metadata_of(tile);
    return metadata.units.z * f32(group_sum(tile, metadata.tiles_and_field / FIELDS, corner, node).w);
  }
}

// The sums of σ, ρ and 1 over a node's particles.
fn weigh(first: u32, node: u32) -> vec3f {
  var sums = vec3f(0);
  for (var block = first; block != NONE; block = sibling_after(block)) {
    for (var corner = 0u; corner < CORNERS; corner++) {
      for (var index = 0u; index < blocks.items[block].tile_count[corner]; index++) {
        let tile = blocks.items[block].first_tile[corner] + index;
        if tiles.items[tile].group_first == tile {
          let material = &materials[tiles.items[tile].material];
          sums += group_weight(tile, corner, node) * vec3f((*material).surface_tension, (*material).density, 1);
        }
      }
    }
  }
  return sums;
}

fn walls_at(point: vec3u) -> Walls {
  var walls = Walls();
  for (var piece = 0u; piece < frame.piece_count && walls.count < MOST_WALLS; piece++) {
    let surface = piece_surface_for(piece, arm_to(pieces[piece].collider, point, vec3f(0)), NEED_BLURRED, 0);
    if surface.distance < WALL_RANGE {
      walls.planes[walls.count] = vec4f(surface.normal, surface.distance);
      walls.count++;
    }
  }
  return walls;
}

fn is_deep(middle: i32) -> bool {
  var least = 1.0;
  for (var axis = 0; axis < DIM; axis++) {
    let steps = middle + HALO_STRIDES[axis] * vec4i(-i32(FILTER_REACH), -1, 1, i32(FILTER_REACH));
    least = min(min(least, min(halo[steps.x], halo[steps.y])), min(halo[steps.z], halo[steps.w]));
  }
  return least > DEEP_FILL;
}

// The acceleration; or for the incompressible solver, σ κ times a weight, and that weight.
fn pull_on(block: u32, node: u32) -> vec3f {
  let middle = dot(vec3i(node_in_block(node) + FILTER_REACH), HALO_STRIDES);
  if halo[middle] <= 0 || is_deep(middle) {
    return vec3f(0);
  }
  let sums = weigh(block, node);
  if sums.x <= 0 {
    return vec3f(0);
  }
  let found = curvature_at(middle, walls_at(node_coordinates(blocks.items[block].key, node)));
  let pressure = sums.x / sums.z * found.w / frame.cell_size;
  @if(PROJECTION) { return length(found.xyz) * vec3f(pressure, 1, 0); }
  @else { return (2 * pressure * sums.z / (sums.y * frame.cell_size)) * found.xyz; }
}

fn apply_tension(first: u32, node: u32) {
  @if(MULTIFIELD)
  if first_sibling(first) != first {
    return;
  }
  let pull = pull_on(first, node);
  // The second layer is free until the nodes are corrected.
  @if(PROJECTION) { nodes[first_node(first, 1) + node] = vec4f(pull, 0); }
  @if(!PROJECTION)
  for (var block = first; block != NONE && any(pull != vec3f(0)); block = sibling_after(block)) {
    for (var field = 0u; field < FIELDS; field++) {
      // Other workgroups read the fill, which stays as it is.
      nodes[first_node(block, field) + node] += vec4f(frame.dt * pull, 0);
    }
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) node: u32,
) {
  @if(!PROJECTION)
  if is_spare_substep() {
    return;
  }
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    load_halo(block, node);
    workgroupBarrier();
    apply_tension(block, node);
    workgroupBarrier();
  }
}
