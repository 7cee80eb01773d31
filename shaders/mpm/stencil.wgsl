import constants::{BLOCK_SIDE, CELL, DIM};
import package::mpm::bindings::frame;
import package::mpm::grid::blocks::LINE_BITS;

const LARGEST_WEIGHT = select(0.5625, 0.421875, DIM == 3);

// The 3x3(x3) nodes around a particle, with quadratic B-spline weights.
struct Stencil {
  // The first of them, in its tile.
  node: vec3u,
  // From there to the particle, in cells.
  offset: vec3f,
  // By node, then by axis.
  weights: mat3x3f,
}

// `steps` is a fixed-point position from the tile's first node.
fn place_stencil(steps: vec3u) -> Stencil {
  let shifted = steps - CELL / 2;
  var node = (shifted >> vec3u(firstTrailingBit(CELL))) & vec3u(2 * BLOCK_SIDE - 1);
  var f = vec3f(shifted & vec3u(CELL - 1)) / f32(CELL) + 0.5;
  if DIM == 2 {
    node.z = 0;
    f.z = 0;
  }
  var weights = mat3x3f(0.5 * (1.5 - f) * (1.5 - f), 0.75 - (f - 1) * (f - 1), 0.5 * (f - 0.5) * (f - 0.5));
  if DIM == 2 {
    weights[0].z = 1;
  }
  return Stencil(node, f, weights);
}

// The lines of the tile that it touches.
fn lines_of(stencil: Stencil) -> u32 {
  return dot(vec3u(7) << stencil.node, LINE_BITS);
}

// Read from a uniform, so that the compiler keeps the loop. Written out it is no faster, and slower to compile.
fn stencil_layers() -> u32 {
  return select(1u, frame.layers, DIM == 3);
}

fn layer_weight(stencil: Stencil, k: u32) -> f32 {
  return select(select(stencil.weights[2].z, stencil.weights[1].z, k == 1), stencil.weights[0].z, k == 0);
}
