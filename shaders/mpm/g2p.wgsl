// G2P (Hu et al. 2018, section 4). Each particle p takes from the nodes i around it
//   v_p = Σ w_ip v_i,    C_p = 4 / Δx² Σ w_ip v_i (x_i − x_p)ᵀ,    and then moves: x_p += Δt v_p.
import constants::CELL;
import package::mpm::bindings::{frame, totals, world};
import package::mpm::particles::Motion;
import package::mpm::stencil::{Stencil, layer_weight, stencil_layers};
import package::mpm::tiles::node_cache::{cached_layer, grid_layer};

struct Interpolated {
  motion: Motion,
  fill: f32,
  // For a cell.
  fill_gradient: vec3f,
}

// The weights are a product of one for each axis, so the sums are taken one axis at a time.
fn grid_to_particle(tile: u32, batched: bool, stencil: Stencil, cell_size: f32) -> Interpolated {
  let w = stencil.weights;
  var sum = vec4f(0);
  var moments = mat3x4f();
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    var found: array<vec4f, 9>;
    if batched {
      found = grid_layer(tile, stencil, k);
    } else {
      found = cached_layer(stencil, k);
    }
    var layer = vec4f(0);
    var along_x = vec4f(0);
    var along_y = vec4f(0);
    for (var j = 0u; j < 3; j++) {
      let third = w[2].x * found[3 * j + 2];
      let later = w[1].x * found[3 * j + 1] + third;
      let row = w[0].x * found[3 * j] + later;
      layer += w[j].y * row;
      along_x += w[j].y * (later + third);
      along_y += (f32(j) * w[j].y) * row;
    }
    let wz = layer_weight(stencil, k);
    sum += wz * layer;
    moments += mat3x4f(wz * along_x, wz * along_y, (f32(k) * wz) * layer);
  }
  let offset = stencil.offset;
  let b = moments - mat3x4f(offset.x * sum, offset.y * sum, offset.z * sum);
  let affine = (4 / cell_size) * mat3x3f(b[0].xyz, b[1].xyz, b[2].xyz);
  return Interpolated(Motion(sum.xyz, affine), sum.w, 4 * vec3f(b[0].w, b[1].w, b[2].w));
}

fn limit_speed(velocity: vec3f) -> vec3f {
  let squared = dot(velocity, velocity);
  if squared > frame.speed_warning * frame.speed_warning {
    atomicStore(&totals.counters.speed_warning, 1);
    if squared > frame.speed_limit * frame.speed_limit {
      atomicAdd(&totals.counters.clamped_speeds, 1);
      return velocity * (frame.speed_limit * inverseSqrt(squared));
    }
  }
  return velocity;
}

// Rounds by a threshold that sweeps [0, 1) from substep to substep, so that the slowest creep still adds up.
fn advect(position: vec3u, step: vec3f, travel: f32) -> vec3u {
  let farthest = frame.speed_limit * travel;
  let fine = clamp(step, vec3f(-farthest), vec3f(farthest)) * f32(CELL);
  let threshold = f32((world.clock.substeps * 2654435769u) >> 8) / 16777216.0;
  return position + bitcast<vec3u>(vec3i(floor(fine + threshold)));
}
