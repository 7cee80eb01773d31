// The curvature of the material's surface near a node: κ = −div(∇c / |∇c|) of the smoothed fill c (Brackbill et al. 1992).
// Colliders are left out of the smoothing, so that a surface meets them at a right angle.
import constants::{
  BLOCK_SIDE, DIM, FILTERS, FILTER_REACH, FULL_SLOPE, LEAST_SLOPE, LOGIT_DEPTH, MOST_FILL, MOST_WALLS
};
import package::math::basics::open_share;

const HALO_SIDE = BLOCK_SIDE + 2 * FILTER_REACH;
const HALO_NODES = HALO_SIDE * HALO_SIDE * select(1u, HALO_SIDE, DIM == 3);
const HALO_STRIDES = vec3i(vec3u(1, HALO_SIDE, (DIM - 2) * HALO_SIDE * HALO_SIDE));

// A block's fills, with those around it.
var<workgroup> halo: array<f32, HALO_NODES>;

// The normal of each, and its distance.
struct Walls {
  planes: array<vec4f, MOST_WALLS>,
  count: u32,
}

// Gives the slope of the smoothed fill, which fades to zero away from the surface, and the curvature as if at the surface.
fn curvature_at(middle: i32, given: Walls) -> vec4f {
  const REACH = i32(FILTER_REACH);
  var walls = given;
  var filters = FILTERS;
  // Of the fill and of the open share: the value and the gradient, the Hessian's diagonal, and its yz, xz and xy.
  var fills = mat3x4f();
  var opens = mat3x4f();
  for (var z = (2 - DIM) * REACH; z <= (DIM - 2) * REACH; z++) {
    let c = select(vec3f(1, 0, 0), filters[z + REACH], DIM == 3);
    for (var y = -REACH; y <= REACH; y++) {
      let b = filters[y + REACH];
      for (var x = -REACH; x <= REACH; x++) {
        let a = filters[x + REACH];
        var open = 1.0;
        for (var wall = 0u; wall < walls.count; wall++) {
          open *= open_share(dot(walls.planes[wall], vec4f(vec4i(x, y, z, 1))));
        }
        let weights = mat3x4f(a.yxxx * b.xyxx * c.xxyx, a.zxxx * b.xzxx * c.xxzx, a.xyyx * b.yxyx * c.yyxx);
        fills += min(halo[middle + dot(vec3i(x, y, z), HALO_STRIDES)], MOST_FILL * open) * weights;
        opens += open * weights;
      }
    }
  }
  let open = max(opens[0].w, 1e-3);
  let fraction = fills[0].w / open;
  let rest = (1 / open) * (fills - fraction * opens);
  let size = max(length(rest[0].xyz), 1e-6);
  let n = rest[0].xyz / size;
  // The quotient's other terms, -(∇c ∇oᵀ + ∇o ∇cᵀ) / o, lie along the normal and cancel here.
  let of_level = clamp((dot(rest[1].xyz, n * n - 1) + 2 * dot(rest[2].xyz, n.yxx * n.zzy)) / size, -1, 1);
  let bounded = clamp(fraction, 0.03, 0.97);
  let outside = LOGIT_DEPTH * log((1 - bounded) / bounded);
  let fade = saturate((size - LEAST_SLOPE) / (FULL_SLOPE - LEAST_SLOPE));
  return vec4f(fade * rest[0].xyz, of_level / max(1 - outside * of_level / (DIM - 1), 0.5));
}
