import package::solver::bindings::parts;
import package::solver::walls::{WALL_RANGE, arm_to, near_count, near_part, part_surface};

// In log volume. No more crowding than this is acted on at once, and a neighbourhood this sparse is a free surface.
const LARGEST_ERROR = 0.2;

// The share of a particle's neighbourhood that walls fill. Scatter and gather blur like a Gaussian of √½ cells.
fn wall_share(tile: u32, origin: vec3u, local: vec3f) -> f32 {
  var open = 1.0;
  for (var index = 0u; index < near_count(tile); index++) {
    let part = near_part(tile, index);
    let distance = part_surface(part, arm_to(parts[part].wall, origin, local)).distance;
    if distance < WALL_RANGE {
      let z = sqrt(2.0) * max(distance, 0);
      open *= 1 - 1 / (1 + exp(z * (1.5976 + 0.070566 * z * z)));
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
