// The volume correction. A fluid that only integrates J = det F drifts, so once a binning J is relaxed toward 1 / fill:
// the share of the particle's neighbourhood that particles and colliders take up.
import constants::{BOX, COLLIDER_RANGE, DIM, LARGEST_ERROR};
import package::mpm::bindings::pieces;
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface};
import package::shapes::primitives::Surface;

// The share of a normal distribution that lies beyond each `z`, by a logistic fit.
fn tails(z: vec3f) -> vec3f {
  return 1 / (1 + exp(z * (1.5976 + 0.070566 * z * z)));
}

// A concave collider fills more of a neighbourhood than a flat one. This gives the distance of the flat one that fills
// as much: the mean distance of points set around the normal.
fn flat_distance(piece: u32, arm: vec3f, surface: Surface) -> f32 {
  if pieces[piece].primitive <= BOX {
    return surface.distance;
  }
  let normal = surface.normal;
  var across = sqrt(0.5) * vec3f(-normal.y, normal.x, 0);
  if DIM == 3 {
    across = normalize(cross(normal, select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(normal.x) > 0.9)));
  }
  var sum = 0.0;
  for (var point = 0u; point < u32(DIM); point++) {
    sum += piece_surface(piece, arm + across).distance;
    across = select(-across, sqrt(0.75) * cross(normal, across) - 0.5 * across, DIM == 3);
  }
  return sum / f32(DIM);
}

// The share of a particle's neighbourhood that colliders fill. P2G and G2P each blur like a Gaussian of half a cell.
// Along the axis nearest to a collider's normal G2P is summed node by node, or a tank's level would depend on where
// its sides lie between grid lines.
fn collider_share(tile: u32, origin: vec3u, local: vec3f) -> f32 {
  var open = 1.0;
  for (var index = 0u; index < near_count(tile); index++) {
    let piece = near_piece(tile, index);
    let arm = arm_to(pieces[piece].collider, origin, local);
    let surface = piece_surface(piece, arm);
    if surface.distance < COLLIDER_RANGE {
      var axis = vec2f(surface.normal.x, local.x);
      axis = select(axis, vec2f(surface.normal.y, local.y), abs(surface.normal.y) > abs(axis.x));
      axis = select(axis, vec2f(surface.normal.z, local.z), abs(surface.normal.z) > abs(axis.x));
      let slant = axis.x;
      let past = axis.y - floor(axis.y + 0.5);
      let weights = vec3f(0.5 * (0.5 - past) * (0.5 - past), 0.75 - past * past, 0.5 * (0.5 + past) * (0.5 + past));
      let distances = max(flat_distance(piece, arm, surface), 0) + slant * (vec3f(-1, 0, 1) - past);
      open *= 1 - dot(weights, tails(2 * inverseSqrt(2 - slant * slant) * distances));
    }
  }
  return 1 - open;
}

// Moves log J by `share` of the way toward what the fill shows.
fn relax_volume(log_volume: f32, fill: f32, share: f32) -> f32 {
  let seen = -log(fill);
  // Spray counts as expanded only while its neighbourhood is still sparse.
  let kept = min(log_volume, max(seen, 0));
  let crowded = clamp(min(seen, 0) - kept, -LARGEST_ERROR, 0);
  let sparse = max(seen - kept, 0) * saturate(2 - 2 * seen / LARGEST_ERROR);
  return kept + share * (crowded + sparse);
}
