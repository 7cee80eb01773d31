// The distance to baked triangles. src/shapes/sampled/triangles.ts describes the data.
import constants::{
  COARSE, COUNT, FACE, FACES, FIELD, FIELD_COUNTS, FIELD_MIN, FIELD_STEP, FIRST, MAX_DEPTH, NEED_BOUND, NEED_CONTACT,
  NODES, NODE_WORDS, SHEET_WORDS, STRIDE, THIN
};
import package::shapes::nearest::{
  NOTHING_NEAR, Nearest, Query, nearest_on_triangle, squared, vector_at, whole_at, word_at
};
import package::shapes::voxels::{VoxelSample, sample_voxels};

// How far p is at least from the surface, if it is on `side` of it.
fn clearance(data: u32, p: vec3f, side: f32) -> f32 {
  let step = word_at(data + FIELD_STEP);
  let counts = vector_at(data + FIELD_COUNTS);
  let place = (p - vector_at(data + FIELD_MIN)) / step;
  let clamped = clamp(place, vec3f(0), counts - 1);
  let node = floor(clamped + 0.5);
  let index = u32(node.x + counts.x * (node.y + counts.y * node.z));
  let bound = side * word_at(data + FIELD + index) - step * distance(clamped, node);
  return select(0, length(vec4f(step * (place - clamped), bound)), bound > 0);
}

fn node_distance(node: u32, p: vec3f) -> f32 {
  return squared(p - clamp(p, vector_at(node), vector_at(node + 3)));
}

fn triangles_reach(data: u32, size: vec3f) -> f32 {
  let root = data + whole_at(data + NODES);
  return size.x * length(max(-vector_at(root), vector_at(root + 3))) + size.y;
}

// The normal and the distance.
fn triangles_surface(data: u32, size: vec3f, point: vec3f, query: Query) -> vec4f {
  let p = point / size.x;
  @if(!SAMPLED_SHAPES) let voxel = sample_voxels(query.field, p, sign(size.z));
  @else var voxel = VoxelSample();
  @if(SAMPLED_SHAPES) {
    if query.field > 0 {
      voxel = sample_voxels(query.field, p, sign(size.z));
    }
    let may_touch = query.need == NEED_CONTACT && size.x * voxel.bound - size.y <= query.range;
    if query.field == 0 || (voxel.kind == THIN && may_touch) {
      return search_triangles(data, size, p);
    }
  }
  let rough = voxel.kind == COARSE || voxel.kind == THIN;
  let bounded = rough && (query.need == NEED_BOUND || voxel.bound > abs(voxel.distance));
  let normal = select(vec3f(0, 1, 0), normalize(voxel.gradient), squared(voxel.gradient) > 1e-12);
  return vec4f(normal, size.x * select(voxel.distance, sign(size.z) * voxel.bound, bounded) - size.y);
}

fn search_triangles(data: u32, size: vec3f, p: vec3f) -> vec4f {
  let far = size.x * clearance(data, p, sign(size.z));
  if far > abs(size.z) + size.y {
    return vec4f(0, 1, 0, sign(size.z) * far - size.y);
  }
  let root = data + whole_at(data + NODES);
  let triangles = data + whole_at(data + FACES);
  let stride = whole_at(data + STRIDE);
  var best = Nearest(vec3f(0), FACE);
  var least = NOTHING_NEAR;
  var found = triangles;
  var stack: array<u32, MAX_DEPTH + 2>;
  stack[0] = root;
  for (var top = 1u; top > 0;) {
    top--;
    let node = stack[top];
    if node_distance(node, p) >= least {
      continue;
    }
    let first = whole_at(node + FIRST);
    let count = whole_at(node + COUNT);
    if count == 0 {
      let left = root + NODE_WORDS * first;
      let right = left + NODE_WORDS;
      let left_first = node_distance(left, p) <= node_distance(right, p);
      stack[top] = select(left, right, left_first);
      stack[top + 1] = select(right, left, left_first);
      top += 2;
    }
    for (var face = first; face < first + count; face++) {
      let at = triangles + stride * face;
      let a = vector_at(at);
      let nearest = nearest_on_triangle(p - a, vector_at(at + 3) - a, vector_at(at + 6) - a);
      if squared(nearest.away) < least {
        least = squared(nearest.away);
        best = nearest;
        found = at;
      }
    }
  }
  let face_normal = cross(vector_at(found + 3) - vector_at(found), vector_at(found + 6) - vector_at(found));
  // The side is told by the normal of the nearest feature (Bærentzen and Aanæs 2005).
  var outward = best.away;
  if stride != SHEET_WORDS {
    outward = select(vector_at(found + SHEET_WORDS + 3 * best.feature), face_normal, best.feature == FACE);
  }
  let signed_distance = select(1.0, -1.0, dot(best.away, outward) < 0) * sqrt(least);
  let normal = select(normalize(face_normal), best.away / signed_distance, least > 0);
  return vec4f(normal, size.x * signed_distance - size.y);
}
