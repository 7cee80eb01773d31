// The distance to triangles that go in straight lines from one frame to the next, and their velocity.
// src/shapes/deforming/surface.ts describes the data. A phase is a frame, and the share of the way to the next.
import constants::{BOXES_AT, FACE, FACES_AT, FRAMES_AT, FRAME_COUNT, FRAME_WORDS, LINKS, MAX_DEPTH, NORMALS_AT};
import package::shapes::nearest::{NOTHING_NEAR, Nearest, nearest_on_triangle, squared, vector_at, whole_at, word_at};

// Where two frames lie in the data.
struct Blend {
  start: u32,
  end: u32,
  share: f32,
}

struct NearestFace {
  nearest: Nearest,
  face: u32,
  corners: mat3x3f,
}

fn blend_at(data: u32, phase: vec2f) -> Blend {
  let frames = (u32(phase.x) + vec2u(0, 1)) % whole_at(data + FRAME_COUNT);
  let starts = data + whole_at(data + FRAMES_AT) + frames * whole_at(data + FRAME_WORDS);
  return Blend(starts.x, starts.y, phase.y);
}

fn blended(blend: Blend, word: u32) -> vec3f {
  let start = vector_at(blend.start + word);
  return start + blend.share * (vector_at(blend.end + word) - start);
}

// A blend of two frames' boxes holds the same blend of their vertices.
fn from_node(data: u32, blend: Blend, node: u32, p: vec3f) -> vec3f {
  let box = whole_at(data + BOXES_AT) + 6 * node;
  return p - min(max(p, blended(blend, box)), blended(blend, box + 3));
}

fn nearest_face(data: u32, blend: Blend, p: vec3f) -> NearestFace {
  let faces = data + whole_at(data + FACES_AT);
  var found = NearestFace(Nearest(vec3f(sqrt(NOTHING_NEAR)), FACE), faces, mat3x3f());
  var stack: array<u32, MAX_DEPTH + 2>;
  for (var top = 1u; top > 0;) {
    top--;
    let node = stack[top];
    if squared(from_node(data, blend, node, p)) >= squared(found.nearest.away) {
      continue;
    }
    let first = whole_at(data + LINKS + 2 * node);
    let count = whole_at(data + LINKS + 2 * node + 1);
    if count == 0 {
      let nearer = u32(squared(from_node(data, blend, first + 1, p)) < squared(from_node(data, blend, first, p)));
      stack[top] = first + 1 - nearer;
      stack[top + 1] = first + nearer;
      top += 2;
    }
    for (var face = faces + 6 * first; face < faces + 6 * (first + count); face += 6) {
      let words = 3 * vec3u(vector_at(face));
      let corners = mat3x3f(blended(blend, words.x), blended(blend, words.y), blended(blend, words.z));
      let nearest = nearest_on_triangle(p - corners[0], corners[1] - corners[0], corners[2] - corners[0]);
      if squared(nearest.away) < squared(found.nearest.away) {
        found = NearestFace(nearest, face, corners);
      }
    }
  }
  return found;
}

fn unit_or_zero(vector: vec3f) -> vec3f {
  return vector / max(length(vector), 1e-18);
}

// The normal of the nearest feature (Bærentzen and Aanæs 2005).
fn outward_at(data: u32, blend: Blend, found: NearestFace, face_normal: vec3f) -> vec3f {
  let feature = found.nearest.feature;
  if feature < 3 {
    return blended(blend, whole_at(data + NORMALS_AT) + 3 * whole_at(found.face + feature));
  }
  if feature == FACE || word_at(found.face + feature) < 0 {
    return face_normal;
  }
  let start = blended(blend, 3 * whole_at(found.face + feature - 3));
  let end = blended(blend, 3 * whole_at(found.face + (feature - 2) % 3));
  return face_normal + unit_or_zero(cross(blended(blend, 3 * whole_at(found.face + feature)) - start, end - start));
}

// The normal and the distance. Further than `range` and than the piece's own exact range, that may be too short.
fn deforming_surface(data: u32, size: vec3f, phase: vec2f, point: vec3f, range: f32) -> vec4f {
  let blend = blend_at(data, phase);
  let p = point / size.x;
  let from_box = from_node(data, blend, 0, p);
  if size.x * length(from_box) > max(range, abs(size.z)) + size.y {
    return vec4f(normalize(from_box), size.x * length(from_box) - size.y);
  }
  let found = nearest_face(data, blend, p);
  let away = found.nearest.away;
  let face_normal = unit_or_zero(cross(found.corners[1] - found.corners[0], found.corners[2] - found.corners[0]));
  let inside = whole_at(data + NORMALS_AT) > 0 && dot(away, outward_at(data, blend, found, face_normal)) < 0;
  let side = select(1.0, -1.0, inside);
  return vec4f(select(face_normal, side * unit_or_zero(away), squared(away) > 1e-30), side * size.x * length(away) - size.y);
}

// In metres, how far the nearest point of the surface goes from one phase to another.
fn deforming_shift(data: u32, size: vec3f, phase: vec2f, point: vec3f, before: vec2f, after: vec2f) -> vec3f {
  let found = nearest_face(data, blend_at(data, phase), point / size.x);
  let foot = point / size.x - found.nearest.away;
  let to = found.corners - mat3x3f(foot, foot, foot);
  let areas = vec3f(length(cross(to[1], to[2])), length(cross(to[2], to[0])), length(cross(to[0], to[1])));
  let early = blend_at(data, before);
  let late = blend_at(data, after);
  var shift = vec3f(0);
  for (var corner = 0u; corner < 3; corner++) {
    let word = 3 * whole_at(found.face + corner);
    // Differences first, or rounding would swamp a substep's move.
    let starts = mat2x3f(vector_at(early.start + word), vector_at(late.start + word));
    let ways = mat2x3f(vector_at(early.end + word), vector_at(late.end + word)) - starts;
    shift += areas[corner] * (starts[1] - starts[0] + ways * vec2f(-early.share, late.share));
  }
  return shift / max(areas.x + areas.y + areas.z, 1e-30);
}

// At least as far as it reaches from its origin.
fn deforming_reach(data: u32, size: vec3f, phase: vec2f) -> f32 {
  let blend = blend_at(data, phase);
  let box = whole_at(data + BOXES_AT);
  return size.x * length(max(-blended(blend, box), blended(blend, box + 3))) + size.y;
}
