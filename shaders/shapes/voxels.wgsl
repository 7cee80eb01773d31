// Reads the grid of distances and normals round a collider's triangles. src/shapes/sampled/voxels.ts describes it.
import constants::{COARSE, FOLDED, GRID_NODES};
import package::shapes::nearest::{shape_data, squared, word_at};

struct VoxelSample {
  // Not quite of unit length.
  gradient: vec3f,
  distance: f32,
  // The point is at least this far from the surface, on the free side.
  bound: f32,
  kind: f32,
}

// Each node is carried half way to p along its normal, which makes the interpolation exact for quadratics. The squared
// distance less p's own square is concave, which gives the bound.
fn sample_voxels(field: u32, p: vec3f, free_side: f32) -> VoxelSample {
  let counts = shape_data[field + 1].xyz;
  let place = (p - shape_data[field].xyz) / shape_data[field].w;
  let clamped = clamp(place, vec3f(0), counts - 1);
  let beyond = squared(place - clamped);
  let low = max(min(floor(clamped), counts - 2), vec3f(0));
  let voxel = dot(low, vec3f(1, counts.x, counts.x * counts.y));
  let nodes = field + GRID_NODES / 4;
  let kind = word_at(4 * (nodes + u32(counts.x * counts.y * counts.z)) + u32(voxel));

  let has_brick = kind > 0;
  let parts = select(1, shape_data[field + 1].w, has_brick);
  let sides = select(counts.xy, vec2f(parts + 1), has_brick);
  let strides = vec3u(vec3f(1, sides.x, select(0, sides.x * sides.y, counts.z > 1)));
  let part = min(floor(parts * (clamped - low)), vec3f(parts - 1));
  let within = parts * (clamped - low) - part;
  let first = select(nodes + u32(voxel), field + u32(kind), has_brick) + dot(vec3u(part), strides);
  let facing = select(vec3f(0), shape_data[first].xyz, kind == FOLDED);
  // Far nodes have only rough distances, whose differences would mislead.
  let trust = f32(kind != COARSE);
  var sum = vec4f(0);
  var squares = -dot(within, 1 - within);
  for (var index = 0u; index < 8; index++) {
    let corner = vec3u(index, index >> 1, index >> 2) & vec3u(1);
    let stored = shape_data[first + dot(corner, strides)];
    let turn = select(1.0, -1.0, dot(stored.xyz, facing) < 0);
    let value = turn * (stored.w + 0.5 * dot(stored.xyz, within - vec3f(corner)));
    let w = select(1 - within, within, corner == vec3u(1));
    let weight = w.x * w.y * w.z;
    let slope = (2 * vec3f(corner) - 1) * w.yxx * w.zzy;
    sum += vec4f(slope * (trust * value) + (0.5 * turn * weight) * stored.xyz, weight * value);
    let clear = max(free_side * stored.w, 0);
    squares += weight * clear * clear;
  }
  sum = select(sum, -sum, kind == FOLDED && sum.w < 0);
  let step = shape_data[field].w / parts;
  return VoxelSample(sum.xyz, step * sum.w, select(0, step * sqrt(squares + beyond), squares > 0), kind);
}
