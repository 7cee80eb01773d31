// The volume correction. A volume that is only integrated drifts from the room that particles really take up. So once a
// binning, the J of a fluid or of sand is relaxed toward 1 / fill: the share of the particle's neighbourhood that particles
// and colliders take up.
import constants::{
  BOX, COLLIDER_RANGE, DILATANCY, DIM, FLUID_NOISE, GRAIN_NOISE, LARGEST_ERROR, LARGEST_SHARE, LEAST_VOLUME, LOG_VOLUME,
  NEED_BLURRED, SHARE_SLOPE, SURFACE_SLOPE, UNPACKING, VOLUME_CHANGE
};
import package::materials::state::State;
import package::math::small_strain::log1p;
import package::math::stretch::shear_rate;
import package::mpm::bindings::pieces;
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::layout::Material;
import package::mpm::particles::always_flows;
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
    sum += piece_surface_for(piece, arm + across, NEED_BLURRED, 0).distance;
    across = select(-across, sqrt(0.75) * cross(normal, across) - 0.5 * across, DIM == 3);
  }
  return sum / f32(DIM);
}

// The share of a particle's neighbourhood that colliders fill. P2G and G2P each blur like a Gaussian of half a cell.
// Along the axis nearest to a collider's normal G2P is summed node by node, or a tank's level would depend on where
// its sides lie between grid lines. Its gradient comes first.
fn collider_share(tile: u32, origin: vec3u, local: vec3f) -> vec4f {
  var open = 1.0;
  var gradient = vec3f(0);
  for (var index = 0u; index < near_count(tile); index++) {
    let piece = near_piece(tile, index);
    let arm = arm_to(pieces[piece].collider, origin, local);
    let surface = piece_surface_for(piece, arm, NEED_BLURRED, 0);
    if surface.distance < COLLIDER_RANGE {
      var axis = vec2f(surface.normal.x, local.x);
      axis = select(axis, vec2f(surface.normal.y, local.y), abs(surface.normal.y) > abs(axis.x));
      axis = select(axis, vec2f(surface.normal.z, local.z), abs(surface.normal.z) > abs(axis.x));
      let slant = axis.x;
      let past = axis.y - floor(axis.y + 0.5);
      let weights = vec3f(0.5 * (0.5 - past) * (0.5 - past), 0.75 - past * past, 0.5 * (0.5 + past) * (0.5 + past));
      let distances = max(flat_distance(piece, arm, surface), 0) + slant * (vec3f(-1, 0, 1) - past);
      let share = dot(weights, tails(2 * inverseSqrt(2 - slant * slant) * distances));
      gradient = (1 - share) * (gradient - SHARE_SLOPE * open * share * surface.normal);
      open *= 1 - share;
    }
  }
  return vec4f(gradient, 1 - open);
}

// Moves log J toward what the fill shows: by `share` of the way, and where particles are packed by `packed_share` too.
// `fill` has its gradient first.
fn relax_volume(log_volume: f32, fill: vec4f, share: f32, packed_share: f32, noise: f32) -> f32 {
  let seen = -log(fill.w);
  // Spray counts as expanded only while its neighbourhood is still sparse.
  let kept = min(log_volume, max(seen, 0));
  // Beside a flat free surface the fill is low only by what its slope shows. In froth it is lower.
  let hidden = -log(fill.w + SURFACE_SLOPE * dot(fill.xyz, fill.xyz));
  let crowded = clamp(kept - min(seen, max(hidden, 0)), 0, LARGEST_ERROR);
  let sparse = clamp(hidden - kept, 0, LARGEST_ERROR);
  return kept + share * (sparse - crowded) - packed_share * max(crowded - noise, 0);
}

// Zero for a fluid.
fn elastic_log_volume(state: State) -> f32 {
  @if(DEFORMATION_KEPT) { return log1p(max(determinant(state.deformation), LEAST_VOLUME) - 1); }
  @else { return 0; }
}

// The first word of a particle's history, corrected for the `time` since the binning.
fn corrected_history(material: Material, state: State, affine: mat3x3f, fill: vec4f, time: f32) -> f32 {
  // Grains and mud drift only as they shear, and a heap at rest must stay so.
  let drift = select(DILATANCY * shear_rate(affine), material.relaxation, always_flows(material));
  let shares = min(time * vec2f(drift, UNPACKING * material.relaxation), vec2f(LARGEST_SHARE));
  @if(VISCOPLASTIC) let elastic = select(0, elastic_log_volume(state), material.deforms != 0);
  @else let elastic = elastic_log_volume(state);
  let noise = select(GRAIN_NOISE, FLUID_NOISE, always_flows(material));
  return relax_volume(elastic + state.history.x, fill, shares.x, shares.y, noise) - elastic;
}

// The log volume of the gaps around a broken particle.
fn gaps_in(fill: vec4f) -> f32 {
  return max(-log(fill.w + SURFACE_SLOPE * dot(fill.xyz, fill.xyz)) - GRAIN_NOISE, 0);
}

// J, with what the material has gained or lost for good.
fn volume_ratio(material: Material, state: State) -> f32 {
  let kind = material.inelastic_volume;
  let inelastic = select(select(1, 1 + state.history.x, kind == VOLUME_CHANGE), exp(state.history.x), kind == LOG_VOLUME);
  return inelastic * select(1, determinant(state.deformation), material.deforms != 0);
}
