import package::math::basics::{diagonal, trace};
import package::math::svd::{from_principal, svd};

// Of tr V. A last Newton step this small leaves an error near its square.
const CONVERGED = 2e-4;

fn newton_step(sum: f32, first: f32, constant: f32, volume: f32) -> f32 {
  let rest = sum * sum - first;
  return (rest * rest - 8 * volume * sum - constant) / (4 * sum * rest - 8 * volume);
}

// V of F = V R, given b = F Fᵀ and J = det F. Its trace is the largest root of a quartic, and Cayley-Hamilton gives
// the rest (Hoger and Carlson 1984). Only a crushed or inverted F needs the SVD.
fn left_stretch(f: mat3x3f, b: mat3x3f, volume: f32) -> mat3x3f {
  if volume > 0.1 {
    let squared = b * b;
    let first = trace(b);
    let constant = 2 * (first * first - trace(squared));
    var sum = sqrt(3 * first);
    sum -= newton_step(sum, first, constant, volume);
    sum -= newton_step(sum, first, constant, volume);
    let step = newton_step(sum, first, constant, volume);
    sum -= step;
    if abs(step) < CONVERGED * sum {
      let pairs = (sum * sum - first) / 2;
      return (1 / (sum * pairs - volume)) * ((sum * sum - pairs) * b - squared + diagonal(sum * volume));
    }
  }
  let parts = svd(f);
  return from_principal(parts.u, parts.sigma);
}

// γ̇ = √(2 D′ : D′) of a velocity gradient, which in simple shear is its one entry.
fn shear_rate(g: mat3x3f) -> f32 {
  let normal = vec3f(g[0].x, g[1].y, g[2].z) - vec3f(g[1].y, g[2].z, g[0].x);
  let shear = vec3f(g[0].y + g[1].x, g[0].z + g[2].x, g[1].z + g[2].y);
  return sqrt(2.0 / 3.0 * dot(normal, normal) + dot(shear, shear));
}
