const IDENTITY = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

fn trace(m: mat3x3f) -> f32 {
  return m[0].x + m[1].y + m[2].z;
}

fn diagonal(value: f32) -> mat3x3f {
  return mat3x3f(value, 0, 0, 0, value, 0, 0, 0, value);
}

fn outer(a: vec3f, b: vec3f) -> mat3x3f {
  return mat3x3f(a * b.x, a * b.y, a * b.z);
}

fn rotate(q: vec4f, v: vec3f) -> vec3f {
  let t = 2 * cross(q.xyz, v);
  return v + q.w * t + cross(q.xyz, t);
}

fn conjugate(q: vec4f) -> vec4f {
  return vec4f(-q.xyz, q.w);
}

fn compose(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

// PCG-RXS-M-XS (O'Neill 2014).
fn hash(value: u32) -> u32 {
  let state = value * 747796405u + 2891336453u;
  let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
  return (word >> 22) ^ word;
}

fn solve(m: mat3x3f, v: vec3f) -> vec3f {
  return v * mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) / determinant(m);
}

// The share of a quadratic B-spline that lies outside a flat solid at this distance.
fn open_share(distance: f32) -> f32 {
  let size = min(abs(distance), 1.5);
  let rest = 1.5 - size;
  let beyond = select(0.5 - 0.75 * size + size * size * size / 3, rest * rest * rest / 6, size > 0.5);
  return select(beyond, 1 - beyond, distance > 0);
}
