// Reads the grid of distances and normals round a collider's triangles. src/shapes/sampled/voxels.ts describes it.
import constants::GRID_NODES;
import package::shapes::nearest::{shape_data, squared, word_at};

struct VoxelSample {
  // Not quite of unit length.
  gradient: vec3f,
  distance: f32,
  // The point is at least this far from the surface, on the free side.
  bound: f32,
  from_center: f32,
  // Negative if the voxel is smooth; else where its list starts, or 0.
  list: f32,
}

// `field` counts fours of words. Each node is carried half way to p along its normal, which makes the interpolation
// exact for quadratics. The squared distance less p's own square is concave, which gives the bound.
fn sample_voxels(field: u32, p: vec3f, free_side: f32, is_sheet: bool) -> VoxelSample {
  let step = shape_data[field].w;
  let counts = shape_data[field + 1].xyz;
  let place = (p - shape_data[field].xyz) / step;
  let clamped = clamp(place, vec3f(0), counts - 1);
  let low = max(min(floor(clamped), counts - 2), vec3f(0));
  let within = clamped - low;
  let strides = vec3u(vec3f(1, counts.x, select(0, counts.x * counts.y, counts.z > 1)));
  let first = dot(vec3u(low), strides);
  let nodes = field + GRID_NODES / 4;
  let list = word_at(4 * (nodes + u32(counts.x * counts.y * counts.z)) + first);
  // A sheet's distance has a crease at the sheet, unless one side is counted as negative.
  let aligns = is_sheet && list < 0;
  let facing = select(vec3f(0), shape_data[nodes + first].xyz, aligns);
  var sum = vec4f(0);
  var squares = 0.0;
  for (var index = 0u; index < 8; index++) {
    let corner = vec3u(index, index >> 1, index >> 2) & vec3u(1);
    let stored = shape_data[nodes + first + dot(corner, strides)];
    let node = select(stored, -stored, dot(stored.xyz, facing) < 0);
    let value = node.w + 0.5 * dot(node.xyz, within - vec3f(corner));
    let w = select(1 - within, within, corner == vec3u(1));
    let weight = w.x * w.y * w.z;
    sum += vec4f((2 * vec3f(corner) - 1) * w.yxx * w.zzy * value + 0.5 * weight * node.xyz, weight * value);
    let clear = max(free_side * stored.w, 0);
    squares += weight * clear * clear;
  }
  sum = select(sum, -sum, aligns && sum.w < 0);
  let spread = dot(within, 1 - within);
  let bound = select(0, sqrt(max(squares - spread, 0) + squared(place - clamped)), squares > spread);
  let from_center = sqrt(max(select(0.5, 0.75, counts.z > 1) - spread, 0));
  return VoxelSample(sum.xyz, step * sum.w, step * bound, step * from_center, list);
}
