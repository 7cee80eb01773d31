// P2G (Hu et al. 2018, equation 29). Each particle p adds to each node i around it
//   m_i += w_ip m_p,    (m v)_i += w_ip m_p (v_p + Q_p (x_i − x_p) / Δx),    Q = Δx C − 4 Δt τ / (ρ Δx).
// C is the APIC matrix, and τ the Kirchhoff stress. The sums are integers: see tiles/accumulate.wgsl.
import constants::DIM;
import package::mpm::bindings::frame;
import package::mpm::stencil::{Stencil, layer_weight};
import package::mpm::tiles::workgroup::{LAST_LAYER, PLANE_WORDS, STRIDES, keep_alive, rounded_product, tile_sums};

// What a particle gives the grid, for each kilogram.
struct Contribution {
  live: bool,
  // Its position from the tile's first node.
  steps: vec3u,
  velocity: vec3f,
  // The colliders' impulse over the next substep, and FLIP's residual.
  push: vec3f,
  q: mat3x3f,
}

fn q_matrix(affine: mat3x3f, stress: mat3x3f, density: f32) -> mat3x3f {
  return frame.cell_size * affine - (4 * frame.dt / (density * frame.cell_size)) * stress;
}

// Adds to the 3×3 nodes in layer `k` of the stencil. The arguments are in the tile's fixed-point units.
fn particle_to_grid(stencil: Stencil, k: u32, mass: f32, velocity: vec3f, q: mat3x3f) {
  let w = stencil.weights;
  let wz = layer_weight(stencil, k);
  let corner = velocity - q * stencil.offset + f32(k) * q[2];
  let first = min(dot(stencil.node, STRIDES) + k * STRIDES.z, LAST_LAYER);
  var earlier = 0;
  for (var j = 0u; j < 3; j++) {
    let row = corner + f32(j) * q[1];
    for (var i = 0u; i < 3; i++) {
      let terms = rounded_product(w[j].y * wz * w[i].x, vec4f(mass, row + f32(i) * q[0]));
      for (var word = 0u; word < u32(DIM + 1); word++) {
        earlier |= atomicAdd(&tile_sums[word * PLANE_WORDS + first + j * STRIDES.y + i], terms[word]);
      }
    }
  }
  keep_alive(earlier);
}
