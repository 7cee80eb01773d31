// Moves the surface in or out until it encloses as much as the particles nearby take up, and marks the nodes inside it.
import constants::{BURIED, HALF_ROUGH, MOST_SHIFT, NONE, SHIFTED_DEPTH, SIDE, SPARE_AREA, THREADS};
import package::surface::blocks::{AXES, CORNERS, NODES, blocks, corner_offset, local_of, mesher, neighbour, node_beside};
import package::surface::layers::{INSIDE, depth_in, low_in, pack_depth};
import package::surface::spline::spline_weight;

@group(0) @binding(20) var<storage, read> walls: array<u32>;
@group(0) @binding(21) var<storage, read> levels: array<u32>;
@group(0) @binding(22) var<storage, read> block_sums: array<vec4f>;
// The depth, and the flags.
@group(0) @binding(23) var<storage, read_write> field: array<u32>;

fn shift_at(node: u32, bulk: f32) -> f32 {
  let past = (vec3f(local_of(node)) + 0.5) / f32(SIDE) - 0.5;
  var near = vec4f(0);
  for (var z = -AXES.z; z <= AXES.z; z++) {
    for (var y = -1; y <= 1; y++) {
      for (var x = -1; x <= 1; x++) {
        let other = neighbour(node / NODES, vec3i(x, y, z));
        if other != NONE {
          near += spline_weight(past, vec3i(x, y, z)) * block_sums[other];
        }
      }
    }
  }
  let moving = select(near.z, near.y, near.x > 0) + SPARE_AREA * f32(NODES / SIDE);
  let shift = clamp(near.x / moving, -MOST_SHIFT * mesher.spread, MOST_SHIFT * mesher.spread);
  let due = near.w / (near.y + 1e-6) + shift * shift / (mesher.spread * mesher.spread);
  return select(bulk, 1, near.x > 0) * shift * due / (due + HALF_ROUGH);
}

// A node on a block's lower face is outside if no block lies below, which closes the mesh.
fn is_surrounded(node: u32) -> bool {
  var surrounded = true;
  for (var corner = 1u; corner < CORNERS; corner++) {
    surrounded &= node_beside(node, -corner_offset(corner)) != NONE;
  }
  return surrounded;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < blocks.head.blocks * NODES; node += groups.x * THREADS) {
    var depth = depth_in(levels[node]);
    let fade = saturate(SHIFTED_DEPTH - abs(depth) / mesher.spread);
    if fade > 0 {
      depth += fade * shift_at(node, f32(low_in(levels[node])) / 511);
    }
    let word = pack_depth(depth, low_in(walls[node]));
    field[node] = word | select(0, INSIDE, depth_in(word) > 0 && (word & BURIED) == 0 && is_surrounded(node));
  }
}
