// Sums over the particles near a point, from the lists that `list` builds. A question is answered by a workgroup, whose
// lanes share out the lists, or in a user's dispatch by one thread. The code is the same but for `total`.
import constants::{DIM, NONE};
import package::math::basics::{hash, largest};
import package::math::lanes::with_lane_4i;
import package::mpm::columns::capacity;
import package::mpm::grid::blocks::{AXES, from_middle};
import package::mpm::questions::weights::radius;

@if(SHARED) const LANES = 128u;
@else const LANES = 1u;
const MATERIAL_BITS = 6u;
const MATERIAL_MASK = (1u << MATERIAL_BITS) - 1;
// The least position with its bits flipped, the greatest speed, the greatest position, and the greatest pressure.
const MAXIMA = 8u;
const WEIGHT_UNITS = 0x1p18f;

// For each row its position, with the next row of its list and its material. Then for each row its velocity and pressure.
// Then the maxima, and the heads of the lists. Rows count from 1 in the links.
@group(0) @binding(30) var<storage, read> lists: array<vec4u>;

struct Total {
  sum: vec4i,
  least: u32,
}

var<private> lane: u32;
// Other materials are passed over, unless it is negative.
var<private> only_material = -1.0;
var<workgroup> partial: array<atomic<u32>, 5>;
var<workgroup> whole: Total;

// Over all lanes.
fn total(own: Total) -> Total {
  @if(SHARED) {
    for (var at = 0; at < 4; at++) {
      atomicAdd(&partial[at], u32(own.sum[at]));
    }
    atomicMax(&partial[4], ~own.least);
    workgroupBarrier();
    if lane == 0 {
      for (var at = 0; at < 4; at++) {
        whole.sum = with_lane_4i(whole.sum, u32(at), i32(atomicExchange(&partial[at], 0)));
      }
      whole.least = ~atomicExchange(&partial[4], 0);
    }
    return workgroupUniformLoad(&whole);
  }
  @else { return own; }
}

fn maximum(at: u32) -> vec4u {
  return lists[2 * capacity.particles + at];
}

fn head_of(cube: vec3f) -> u32 {
  return MAXIMA + hash(dot(vec3u(vec3i(cube)), vec3u(1, 4099, 16801817))) % capacity.particles;
}

fn first_in(cube: vec3f) -> u32 {
  let head = head_of(cube);
  return maximum(head / 4)[head % 4];
}

// Cubes may share a list.
fn counts_in(cube: vec3f, entry: vec4u) -> bool {
  return all(floor(bitcast<vec3f>(entry.xyz)) == cube) && (only_material < 0 || only_material == f32(entry.w & MATERIAL_MASK));
}

// Where a line enters and leaves the box in which particles have weight. If it misses, the first is the greater.
fn clip(point: vec3f, direction: vec3f) -> vec2f {
  let slopes = select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
  let low = (from_middle(~maximum(0).xyz) / radius() - 1 - point) / slopes;
  let high = (from_middle(maximum(1).xyz) / radius() + 1 - point) / slopes;
  return select(vec2f(largest(min(low, high)), -largest(-max(low, high))), vec2f(1, -1), maximum(1).x == 0);
}

struct Gathered {
  sum: vec4f,
  // Of the nearest particle: the square of its distance, and its material.
  squared: f32,
  material: u32,
}

// The weighted sum of the particles' offsets and 1, in integers of `units`. With `motion`, of their velocities and pressures.
fn gather(point: vec3f, reach: f32, units: vec4f, motion: bool) -> Gathered {
  let side = u32(2 * reach) + 1;
  var own = Total(vec4i(), NONE);
  for (var item = lane; item < side * side * select(1, side, DIM == 3); item += LANES) {
    let cube = AXES * (floor(point - reach) + vec3f(item / vec3u(1, side, side * side) % side));
    for (var row = first_in(cube); row > 0;) {
      let entry = lists[row - 1];
      let offset = (bitcast<vec3f>(entry.xyz) - point) / reach;
      let squared = dot(offset, offset);
      if squared < 1 && counts_in(cube, entry) {
        var value = vec4f(offset, 1);
        if motion {
          value = bitcast<vec4f>(lists[capacity.particles + row - 1]);
        }
        own.sum += vec4i(round((1 - squared) * (1 - squared) * (1 - squared) * units * value));
        own.least = min(own.least, (bitcast<u32>(squared) & ~MATERIAL_MASK) | (entry.w & MATERIAL_MASK));
      }
      row = entry.w >> MATERIAL_BITS;
    }
  }
  let found = total(own);
  return Gathered(vec4f(found.sum) / units, bitcast<f32>(min(found.least, 0x3f800000)), found.least & MATERIAL_MASK);
}

fn weigh(point: vec3f, reach: f32) -> Gathered {
  return gather(point, reach, vec4f(WEIGHT_UNITS), false);
}
