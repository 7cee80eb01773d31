import constants::DIM;
import package::grid::blocks::LINE_BITS;
import package::solver::bindings::frame;
import package::solver::particle::Motion;

// A tile in workgroup memory, a plane for each component. The strides are padded so that the cells of a block spread
// over all 32 banks.
const STRIDES = select(vec3u(1, 24, 0), vec3u(1, 8, 68), DIM == 3);
const PLANE = select(376u, 540u, DIM == 3);
const LARGEST_WEIGHT = select(0.5625, 0.421875, DIM == 3);

// Adding this leaves a float's nearest integer in its low bits, for up to 2^22 either way: one FMA, no conversion.
const ROUNDER = 12582912.0;
const LARGEST_TERM = 4194303.0;

var<workgroup> tile_velocities: array<f32, DIM * PLANE>;
var<workgroup> tile_fills: array<f32, PLANE>;
var<workgroup> tile_sums: array<atomic<i32>, (DIM + 1) * PLANE>;

// The 3x3(x3) nodes around a particle, with quadratic B-spline weights.
struct Stencil {
  first: u32,
  // The lines of the tile that it touches.
  lines: u32,
  // From the first node to the particle, in cells.
  offset: vec3f,
  // By node, then by axis.
  weights: mat3x3f,
}

// `local` is in cells from the tile's first node.
fn place_stencil(local: vec3f) -> Stencil {
  var node = floor(local - 0.5);
  if DIM == 2 {
    node.z = 0;
  }
  let f = local - node;
  var weights = mat3x3f(0.5 * (1.5 - f) * (1.5 - f), 0.75 - (f - 1) * (f - 1), 0.5 * (f - 0.5) * (f - 0.5));
  if DIM == 2 {
    weights[0].z = 1;
  }
  return Stencil(dot(vec3u(node), STRIDES), dot(vec3u(7) << vec3u(node), LINE_BITS), f, weights);
}

// Read from a uniform, so that the compiler keeps the loop: written out, it takes more registers and runs 7% slower.
fn stencil_layers() -> u32 {
  return select(1u, frame.layers, DIM == 3);
}

fn layer_weight(stencil: Stencil, k: u32) -> f32 {
  return select(select(stencil.weights[2].z, stencil.weights[1].z, k == 1), stencil.weights[0].z, k == 0);
}

fn node_velocity(at: u32) -> vec3f {
  var velocity = vec3f(tile_velocities[at], tile_velocities[PLANE + at], 0);
  if DIM == 3 {
    velocity.z = tile_velocities[(DIM - 1) * PLANE + at];
  }
  return velocity;
}

// The velocity and its gradient (Hu et al. 2018, equation 16), summed one axis at a time.
fn gather_motion(stencil: Stencil, cell_size: f32) -> Motion {
  let w = stencil.weights;
  var sum = vec3f(0);
  var moments = mat3x3f();
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    let wz = layer_weight(stencil, k);
    var layer = vec3f(0);
    var along_x = vec3f(0);
    var along_y = vec3f(0);
    for (var j = 0u; j < 3; j++) {
      let at = stencil.first + j * STRIDES.y + k * STRIDES.z;
      let third = w[2].x * node_velocity(at + 2);
      let later = w[1].x * node_velocity(at + 1) + third;
      let row = w[0].x * node_velocity(at) + later;
      layer += w[j].y * row;
      along_x += w[j].y * (later + third);
      along_y += (f32(j) * w[j].y) * row;
    }
    sum += wz * layer;
    moments += mat3x3f(wz * along_x, wz * along_y, (f32(k) * wz) * layer);
  }
  let offset = stencil.offset;
  let gradient = mat3x3f(moments[0] - offset.x * sum, moments[1] - offset.y * sum, moments[2] - offset.z * sum);
  return Motion(sum, (4 / cell_size) * gradient);
}

fn gather_fill(stencil: Stencil) -> f32 {
  let w = stencil.weights;
  var fill = 0.0;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    let wz = layer_weight(stencil, k);
    for (var j = 0u; j < 3; j++) {
      let at = stencil.first + j * STRIDES.y + k * STRIDES.z;
      let row = w[0].x * tile_fills[at] + w[1].x * tile_fills[at + 1] + w[2].x * tile_fills[at + 2];
      fill += w[j].y * wz * row;
    }
  }
  return fill;
}

fn add_term(at: u32, weight: f32, value: f32) {
  atomicAdd(&tile_sums[at], bitcast<i32>(fma(weight, value, ROUNDER)) - bitcast<i32>(f32(ROUNDER)));
}

fn add_node(at: u32, weight: f32, velocity: vec3f, mass: f32) {
  add_term(at, weight, mass);
  add_term(PLANE + at, weight, velocity.x);
  add_term(2 * PLANE + at, weight, velocity.y);
  if DIM == 3 {
    add_term(DIM * PLANE + at, weight, velocity.z);
  }
}

// Adds weight × (`mass`, `velocity` + `affine` × cells from the particle to the node), all in the tile's units.
fn scatter_motion(stencil: Stencil, mass: f32, velocity: vec3f, affine: mat3x3f) {
  let w = stencil.weights;
  let corner = velocity - affine * stencil.offset;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    let wz = layer_weight(stencil, k);
    for (var j = 0u; j < 3; j++) {
      let at = stencil.first + j * STRIDES.y + k * STRIDES.z;
      let weight = w[j].y * wz;
      let row = corner + f32(k) * affine[2] + f32(j) * affine[1];
      add_node(at, weight * w[0].x, row, mass);
      add_node(at + 1, weight * w[1].x, row + affine[0], mass);
      add_node(at + 2, weight * w[2].x, row + 2 * affine[0], mass);
    }
  }
}
