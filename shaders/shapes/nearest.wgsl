import constants::{CORNER_A, CORNER_B, CORNER_C, EDGE_AB, EDGE_BC, EDGE_CA, FACE};

@group(0) @binding(14) var<storage, read> shape_data: array<vec4f>;

const NOTHING_NEAR = 1e30;

struct Nearest {
  // From the nearest point of a surface.
  away: vec3f,
  feature: u32,
}

// src/shapes/sampled/need.ts lists the needs.
struct Query {
  // Where the piece's baked field lies, in fours of words. With 0, the data is searched.
  field: u32,
  need: u32,
  range: f32,
}

fn word_at(at: u32) -> f32 {
  return shape_data[at / 4][at % 4];
}

fn whole_at(at: u32) -> u32 {
  return u32(word_at(at));
}

fn vector_at(at: u32) -> vec3f {
  return vec3f(word_at(at), word_at(at + 1), word_at(at + 2));
}

fn squared(v: vec3f) -> f32 {
  return dot(v, v);
}

// The point p and the corners b and c are all from the corner a (Ericson 2005, section 5.1.5).
fn nearest_on_triangle(p: vec3f, b: vec3f, c: vec3f) -> Nearest {
  let d1 = dot(b, p);
  let d2 = dot(c, p);
  let d3 = dot(b, p - b);
  let d4 = dot(c, p - b);
  let d5 = dot(b, p - c);
  let d6 = dot(c, p - c);
  let normal = cross(b, c);
  if all(normal == vec3f(0)) {
    return Nearest(vec3f(sqrt(NOTHING_NEAR)), FACE);
  }
  if d1 <= 0 && d2 <= 0 {
    return Nearest(p, CORNER_A);
  }
  if d3 >= 0 && d4 <= d3 {
    return Nearest(p - b, CORNER_B);
  }
  if d1 >= 0 && d3 <= 0 && dot(normal, cross(b, p)) <= 0 {
    return Nearest(p - d1 / squared(b) * b, EDGE_AB);
  }
  if d6 >= 0 && d5 <= d6 {
    return Nearest(p - c, CORNER_C);
  }
  if d2 >= 0 && d6 <= 0 && dot(normal, cross(p, c)) <= 0 {
    return Nearest(p - d2 / squared(c) * c, EDGE_CA);
  }
  if d4 >= d3 && d5 >= d6 && dot(normal, cross(c - b, p - b)) <= 0 {
    return Nearest(p - b - (d4 - d3) / squared(c - b) * (c - b), EDGE_BC);
  }
  // Scaled first, since the square of a small triangle's area underflows.
  let size = abs(normal);
  let unit = normalize(normal / max(size.x, max(size.y, size.z)));
  return Nearest(dot(unit, p) * unit, FACE);
}
