// A ray finds the first ball round a particle, and then moves along itself to the smooth surface: the points that lie a fixed
// distance from the weighted mean of the particles (Zhu and Bridson 2005).
import constants::{DIM, NONE};
import package::math::basics::largest;
import package::math::lanes::with_lane;
import package::mpm::questions::constants::{BALL, MEAN_DEPTH, NORMAL_AGREEMENT, NORMAL_RADIUS, NOWHERE, RAY_GAIN, RAY_STEPS};
import package::mpm::questions::neighbors::{
  LANES, MATERIAL_BITS, Total, clip, counts_in, first_in, lane, lists, total, weigh
};
import package::mpm::questions::weights::fill_of;

struct RayHit {
  distance: f32,
  position: vec3f,
  normal: vec3f,
  material: u32,
}

// Goes through the slabs across the ray's main axis. In each, the balls that it can touch are in 3 × 3 cubes.
fn first_ball(origin: vec3f, direction: vec3f, end: f32) -> f32 {
  let pace = largest(abs(direction));
  let axis = select(select(2, 1, abs(direction.y) == pace), 0, abs(direction.x) == pace);
  let way = sign(direction[axis]);
  let across = select(3u, 9u, DIM == 3);
  // Along the main axis, to the middle of the first slab.
  let lead = way * (floor(origin[axis] - way * BALL) + 0.5 - origin[axis]);
  var first = NOWHERE;
  for (var done = 0u; lead + f32(done / across) - 0.5 - BALL <= pace * min(first, end); done += LANES) {
    let item = done + lane;
    var cube = floor(origin + (lead + f32(item / across)) / pace * direction);
    cube = with_lane(cube, u32(axis + 1) % DIM, cube[(axis + 1) % DIM] + f32(item % 3) - 1);
    cube = with_lane(cube, u32(axis + 2) % 3, cube[(axis + 2) % 3] + (f32(item / 3 % 3) - 1) * (DIM - 2));
    for (var row = first_in(cube); row > 0;) {
      let entry = lists[row - 1];
      let offset = bitcast<vec3f>(entry.xyz) - origin;
      let along = dot(offset, direction);
      let aside = offset - along * direction;
      let inside = BALL * BALL - dot(aside, aside);
      if along > 0 && inside > 0 && counts_in(cube, entry) {
        first = min(first, abs(max(along - sqrt(inside), 0)));
      }
      row = entry.w >> MATERIAL_BITS;
    }
    first = bitcast<f32>(total(Total(vec4i(), bitcast<u32>(first))).least);
  }
  return first;
}

fn outward(sum: vec4f, direction: vec3f) -> vec3f {
  return -normalize(select(direction, sum.xyz, any(sum.xyz != vec3f())));
}

// `direction` is a unit vector.
fn first_hit(source: vec3f, direction: vec3f, limit: f32) -> RayHit {
  let miss = RayHit(NOWHERE, source, vec3f(), NONE);
  let span = clip(source, direction);
  let start = max(span.x, 0);
  // The surface may lie before the ball.
  let end = min(min(span.y, limit + 1) - start, 1e4);
  if !(end >= 0) {
    return miss;
  }
  let origin = source + start * direction;
  var near = weigh(origin, 1);
  if fill_of(near.sum.w) >= 0.5 || (near.squared < 2 * BALL * BALL && length(near.sum.xyz) <= MEAN_DEPTH * near.sum.w) {
    return RayHit(0, source, -direction, near.material);
  }
  var along = first_ball(origin, direction, end);
  if along > end {
    return miss;
  }
  var normal = -direction;
  var material = 0u;
  var next = along;
  for (var step = 0; step <= RAY_STEPS; step++) {
    near = weigh(origin + next * direction, 1);
    if near.sum.w == 0 {
      break;
    }
    along = next;
    material = near.material;
    normal = outward(near.sum, direction);
    // Newton's step, damped for a ray that only grazes. From inside it always goes back.
    let height = length(near.sum.xyz) / near.sum.w - MEAN_DEPTH;
    let cosine = -dot(normal, direction);
    let slope = select(cosine, abs(cosine), height < 0);
    next = max(along + clamp(RAY_GAIN * height * slope / (slope * slope + 0.01), -0.5, 0.5), 0);
  }
  let position = origin + along * direction;
  let smoother = outward(weigh(position, NORMAL_RADIUS).sum, direction);
  if start + along > limit {
    return miss;
  }
  return RayHit(start + along, position, select(normal, smoother, dot(normal, smoother) > NORMAL_AGREEMENT), material);
}
