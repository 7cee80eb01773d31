import constants::DIM;
import package::shapes::primitives::{BOX, Surface};
import package::solver::bindings::parts;
import package::solver::walls::{WALL_RANGE, arm_to, near_count, near_part, part_surface};

// In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface.
const LARGEST_ERROR = 0.2;

// The share of a normal distribution that lies beyond each `z`, by a logistic fit.
fn tails(z: vec3f) -> vec3f {
  return 1 / (1 + exp(z * (1.5976 + 0.070566 * z * z)));
}

// A wall that curves round a particle fills more of its neighbourhood than a flat one: as much as a flat one at the mean
// distance of points across the normal that are spread as the neighbourhood is.
fn flat_distance(part: u32, arm: vec3f, surface: Surface) -> f32 {
  if parts[part].primitive <= BOX {
    return surface.distance;
  }
  let normal = surface.normal;
  var across = sqrt(0.5) * vec3f(-normal.y, normal.x, 0);
  if DIM == 3 {
    across = normalize(cross(normal, select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(normal.x) > 0.9)));
  }
  var sum = 0.0;
  for (var point = 0u; point < u32(DIM); point++) {
    sum += part_surface(part, arm + across).distance;
    across = select(-across, sqrt(0.75) * cross(normal, across) - 0.5 * across, DIM == 3);
  }
  return sum / f32(DIM);
}

// The share of a particle's neighbourhood that walls fill. Scatter and gather each blur like a Gaussian of half a cell.
// Along the axis nearest to a wall's normal the gather is summed node by node, or a tank's level would depend on where
// its walls lie between grid lines.
fn wall_share(tile: u32, origin: vec3u, local: vec3f) -> f32 {
  var open = 1.0;
  for (var index = 0u; index < near_count(tile); index++) {
    let part = near_part(tile, index);
    let arm = arm_to(parts[part].wall, origin, local);
    let surface = part_surface(part, arm);
    if surface.distance < WALL_RANGE {
      var axis = vec2f(surface.normal.x, local.x);
      axis = select(axis, vec2f(surface.normal.y, local.y), abs(surface.normal.y) > abs(axis.x));
      axis = select(axis, vec2f(surface.normal.z, local.z), abs(surface.normal.z) > abs(axis.x));
      let slant = axis.x;
      let past = axis.y - floor(axis.y + 0.5);
      let weights = vec3f(0.5 * (0.5 - past) * (0.5 - past), 0.75 - past * past, 0.5 * (0.5 + past) * (0.5 + past));
      let distances = max(flat_distance(part, arm, surface), 0) + slant * (vec3f(-1, 0, 1) - past);
      open *= 1 - dot(weights, tails(2 * inverseSqrt(2 - slant * slant) * distances));
    }
  }
  return 1 - open;
}

// A fluid that only integrates its volume drifts. This moves its log volume by `share` toward what its neighbours show.
fn relax_volume(log_volume: f32, fill: f32, share: f32) -> f32 {
  let seen = -log(fill);
  // Spray may remember having spread only while it is still sparse.
  let kept = min(log_volume, max(seen, 0));
  let crowded = clamp(min(seen, 0) - kept, -LARGEST_ERROR, 0);
  let sparse = max(seen - kept, 0) * saturate(2 - 2 * seen / LARGEST_ERROR);
  return kept + share * (crowded + sparse);
}
