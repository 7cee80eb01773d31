// The fill and the weighted means at a point, and the height at which the fill of its column falls through a half.
import constants::{MIDDLE_CELL, NEED_BLURRED, NONE, TERRAIN, TRIANGLES};
import package::math::basics::{conjugate, rotate};
import package::mpm::bindings::{frame, world};
import package::mpm::colliders::geometry::{arm_to, local_surface};
import package::mpm::colliders::layout::Piece;
import package::mpm::questions::constants::{
  BURIED_DEPTH, CROSSING_STEPS, LEAST_FILL, LEAST_STRIDE, MOST_CROSSINGS, MOST_WALLS, NOWHERE, SHARE_CUBIC, SHARE_LINEAR,
  STRIDE_GAIN
};
import package::mpm::questions::neighbors::{LANES, Total, WEIGHT_UNITS, clip, gather, lane, maximum, total, weigh};
import package::mpm::questions::weights::{fill_of, radius};
import package::shapes::nearest::Query;
import package::shapes::up::from_y_up;

@group(0) @binding(32) var<uniform> walls: array<Piece, MOST_WALLS>;

struct Sample {
  fill: f32,
  velocity: vec3f,
  pressure: f32,
  material: u32,
  surface: f32,
}

// A place in a column, with its fill less a half.
struct Level {
  height: f32,
  excess: f32,
  buried: bool,
}

fn up() -> vec3f {
  return normalize(select(from_y_up(vec3f(0, 1, 0)), -frame.gravity, any(frame.gravity != vec3f())));
}

// The fill is of the space that colliders leave open. Their shares multiply, so their logarithms are summed.
fn level_at(point: vec3f, height: f32, in_collider: bool) -> Level {
  let place = point + height * up();
  let fill = fill_of(weigh(place, 1).sum.w);
  var own = Total();
  for (var at = lane; at < min(frame.piece_count, MOST_WALLS) && (fill > 0 || in_collider); at += LANES) {
    let piece = walls[at];
    // A user's dispatch may be older than the first collider of its kind.
    @if(!DEFORMING) if piece.deforms != 0 { continue; }
    @if(!SAMPLED_SHAPES)
    if piece.deforms == 0 && (piece.primitive == TRIANGLES || piece.primitive == TERRAIN) {
      @if(BAKED_FIELDS) if piece.field == 0 { continue; }
      @else { continue; }
    }
    let arm = arm_to(piece.collider, vec3u(MIDDLE_CELL), place * radius());
    let local = rotate(conjugate(world.colliders[piece.collider].rotation), arm) - piece.offset;
    let surface = local_surface(piece, local, Query(piece.field, NEED_BLURRED, 0));
    let distance = piece.side * surface.distance / radius();
    let z = clamp(distance, 0, 2);
    own.sum.x += i32(WEIGHT_UNITS * log(1 + exp(-z * (SHARE_LINEAR + SHARE_CUBIC * z * z))));
    own.sum.y += i32(distance < -BURIED_DEPTH);
  }
  let sum = total(own).sum;
  return Level(height, min(fill * exp(min(f32(sum.x) / WEIGHT_UNITS, 9)), 1) - 0.5, sum.y > 0);
}

fn between(near: Level, far: Level) -> f32 {
  return mix(near.height, far.height, near.excess / (near.excess - far.excess));
}

// From material it goes up to the top. From air it goes down to the first top, and failing that up. A top that lies against
// a collider counts only if no material lies on that collider.
fn top_from(point: vec3f, start: Level, span: vec2f) -> f32 {
  var top = -NOWHERE;
  var near = start;
  var way = select(-1.0, 1.0, start.excess >= 0);
  for (var crossing = 0; crossing < MOST_CROSSINGS; crossing++) {
    let in_collider = top > -NOWHERE && near.excess < 0;
    var far = near;
    var steps = 0;
    // It strides until the fill crosses a half, and then closes in by false position.
    while steps < CROSSING_STEPS && (steps > 0 || (way * near.height <= select(-span.x, span.y, way > 0) && (near.buried || !in_collider))) {
      var height = near.height + way * max(LEAST_STRIDE, STRIDE_GAIN * abs(near.excess));
      if steps > 0 {
        height = between(near, far);
      }
      let level = level_at(point, height, in_collider);
      let crossed = (level.excess < 0) != (near.excess < 0);
      steps += i32(crossed || steps > 0);
      if crossed { far = level; } else { near = level; }
    }
    if steps == 0 {
      if way > 0 {
        break;
      }
      near = start;
    } else {
      let height = between(near, far);
      if way > 0 {
        near = far;
      }
      if near.excess < 0 {
        top = height;
        if !near.buried {
          break;
        }
      }
    }
    way = 1;
  }
  return top;
}

// Its `surface` is from the point.
fn sample_near(point: vec3f) -> Sample {
  var sample = Sample(0, vec3f(), 0, NONE, -NOWHERE);
  let span = clip(point, up());
  if !(span.x <= span.y) {
    return sample;
  }
  let lift = clamp(0, span.x, span.y);
  let base = point + lift * up();
  let start = level_at(base, 0, false);
  if start.excess + 0.5 > LEAST_FILL {
    let near = weigh(point, 1);
    // The sums cannot overflow, since no particle has more than the maxima.
    let most = max(bitcast<vec2f>(vec2u(maximum(0).w, maximum(1).w)), vec2f(1e-9));
    let means = gather(point, 1, 0x1p29f / (near.sum.w * most.xxxy), true).sum / near.sum.w;
    sample = Sample(start.excess + 0.5, means.xyz, means.w, near.material, 0);
  }
  @if(!NO_SURFACE) { sample.surface = lift + top_from(base, start, clamp(span - lift, vec2f(-1e4), vec2f(1e4))); }
  return sample;
}
