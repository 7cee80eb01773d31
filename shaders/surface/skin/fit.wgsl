// Moves a vertex by the affine map that best fits its particles: moving least squares (Schaefer et al. 2006). Where
// they tell little, as across a thin sheet, the map falls back on their best rotation (Müller et al. 2005), so rigid
// motion is exact everywhere.
import constants::{DIM, LEAST_SHARE, LINE, MOST_STRAIN, NEIGHBOURS, RIGIDITY, THREADS};
import package::math::basics::{diagonal, IDENTITY, outer, rotate, trace};
import package::math::svd::svd;
import package::surface::skin::layout::{Followed, SkinUniforms};

struct RestVertex {
  position: vec3f,
  normal: vec3f,
}

@group(0) @binding(0) var<uniform> skin: SkinUniforms;
@group(0) @binding(1) var<storage, read> vertices: array<RestVertex>;
@group(0) @binding(2) var<storage, read> neighbours: array<u32>;
@group(0) @binding(3) var<storage, read> weights: array<f32>;
@group(0) @binding(4) var<storage, read> anchors: array<vec3f>;
@group(0) @binding(5) var<storage, read> moved: array<Followed>;
@group(0) @binding(6) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> normals: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> velocities: array<vec4f>;

fn frobenius(m: mat3x3f) -> f32 {
  return sqrt(dot(m[0], m[0]) + dot(m[1], m[1]) + dot(m[2], m[2]));
}

fn cofactors(m: mat3x3f) -> mat3x3f {
  return mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
}

// The least rotation that takes one unit vector to another.
fn rotation_between(start: vec3f, end: vec3f) -> mat3x3f {
  var q = vec4f(cross(start, end), 1 + dot(start, end));
  if q.w < 1e-6 {
    q = vec4f(cross(select(vec3f(1, 0, 0), vec3f(0, 1, 0), length(start.yz) < 1e-6), start), 0);
  }
  q = normalize(q);
  return mat3x3f(rotate(q, IDENTITY[0]), rotate(q, IDENTITY[1]), rotate(q, IDENTITY[2]));
}

// The rotation nearest to `covariance`, from its two largest singular vectors alone.
fn best_rotation(covariance: mat3x3f) -> mat3x3f {
  var m = covariance;
  if DIM == 2 {
    // Makes z the largest, so that the rotation is about it.
    m[2].z = 1 + 2 * frobenius(covariance);
  }
  let parts = svd(m);
  let sigma = abs(parts.sigma);
  let major = select(select(2, 1, sigma.y >= sigma.z), 0, sigma.x >= max(sigma.y, sigma.z));
  let minor = select((major + 2) % 3, (major + 1) % 3, sigma[(major + 1) % 3] >= sigma[(major + 2) % 3]);
  if sigma[major] < LINE {
    return IDENTITY;
  }
  let first = parts.u[major];
  let from_first = normalize(first * m);
  if sigma[minor] < LINE * sigma[major] {
    return rotation_between(from_first, first);
  }
  let second = parts.u[minor];
  let from_second = normalize(second * m);
  return outer(first, from_first) + outer(second, from_second)
    + outer(cross(first, second), cross(from_first, from_second));
}

fn fit(vertex: u32, count: u32) {
  let given = vertices[vertex];
  var total = 0.0;
  // Sums count from the first particle, or float32 would lose them in a body far from the origin.
  var base: vec3f;
  var rest_mean: vec3f;
  var mean: vec3f;
  var mean_velocity: vec3f;
  var spread: mat3x3f;
  var covariance: mat3x3f;
  var flow: mat3x3f;
  for (var rank = 0u; rank < NEIGHBOURS; rank++) {
    let slot = neighbours[rank * count + vertex];
    let particle = moved[slot];
    let weight = weights[rank * count + vertex] * particle.live;
    base = select(base, particle.position, total == 0);
    total += weight;
    let rest = anchors[slot] - given.position;
    let now = weight / skin.spacing * (particle.position - base);
    rest_mean += weight * rest;
    mean += now;
    mean_velocity += weight * particle.velocity;
    spread += outer(weight * rest, rest);
    covariance += outer(now, rest);
    flow += outer(weight * particle.velocity, rest);
  }
  if total < LEAST_SHARE {
    positions[vertex] += vec4f(skin.shift, 0);
    velocities[vertex] = vec4f();
    return;
  }
  rest_mean /= total;
  mean /= total;
  mean_velocity /= total;
  spread = spread * (1 / total) - outer(rest_mean, rest_mean);
  covariance = covariance * (1 / total) - outer(mean, rest_mean);
  flow = flow * (1 / total) - outer(mean_velocity, rest_mean);

  let rotation = best_rotation(covariance);
  let held = spread + diagonal(RIGIDITY * (RIGIDITY + trace(spread) + dot(rest_mean, rest_mean)));
  let inverse = cofactors(held) * (1 / determinant(held));
  let strain = (covariance - rotation * spread) * inverse;
  let map = rotation + strain * (MOST_STRAIN / max(frobenius(strain), MOST_STRAIN));

  positions[vertex] = vec4f(base + skin.spacing * (mean - map * rest_mean), 1);
  velocities[vertex] = vec4f(mean_velocity - flow * (inverse * rest_mean), 0);
  // The cofactors carry an area, and so a normal. A map that has flattened it leaves that to the rotation.
  let normal = cofactors(map) * given.normal;
  normals[vertex] = vec4f(normalize(select(normal, rotation * given.normal, length(normal) < LINE)), 0);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let count = arrayLength(&vertices);
  for (var vertex = thread.x; vertex < count; vertex += groups.x * THREADS) {
    fit(vertex, count);
  }
}
