// The two right-hand sides, and the faces' conductances w / (ρ θ). Toward air, θ is the share of the way to the surface:
// the ghost fluid method (Gibou et al. 2002). The pressure is to undo the divergence of the faces' velocities. The second
// solve undoes crowding and gaps, and moves only positions (Kugelstadt et al. 2019).
import constants::{
  AIR, BESIDE_WALL, BLOCK_NODES, DIM, LARGEST_CROWDING, LARGEST_GAP, LEAST_AIR, LEAST_PULL, LIQUID, NEAREST_SURFACE,
  NOISE_RATE, RELEASED, SURFACE_FRACTION, VOLUME_NOISE, VOLUME_RATE
};
import package::math::lanes::with_lane;
import package::mpm::bindings::frame;
import package::mpm::grid::blocks::{CORNERS, NEIGHBOURS, corner_offset};
import package::mpm::projection::capillarity::air_impulse;
import package::mpm::projection::cells::{
  CENTER, CONDUCTANCES, FACES, NODE_VALUES, around_offset, cell_at, cell_entry, cell_layer, cells, divides,
  is_beside_liquid, levels, sticks, unit, velocity_at
};
import package::mpm::projection::hulls::height_in_hull;
import package::mpm::projection::matrix::{GIVEN, cycle, cycle_entry};

// 1 / (ρ θ) between two cells, given as their `CENTER` layers.
fn conductance(a: vec4f, b: vec4f) -> f32 {
  let most = max(a.x, b.x);
  let least = min(a.x, b.x);
  let way = select(max((most - SURFACE_FRACTION) / (most - least), NEAREST_SURFACE), 1, least > SURFACE_FRACTION);
  return select(0, (most + least) / ((a.x * a.y + b.x * b.y) * way), most > SURFACE_FRACTION);
}

// Along each axis, the velocities of the low face and the high one, on the cell's own side of any wall.
fn face_velocities(cell: u32) -> mat2x3f {
  var momenta = mat2x3f();
  var masses = mat2x3f();
  for (var corner = 0u; corner < CORNERS; corner++) {
    let node = cell_at(cell, vec3i(corner_offset(corner)));
    let velocity = velocity_at(node);
    let mass = select(velocity.w * cell_layer(node, NODE_VALUES).x, 0, divides(cell, corner));
    let high = vec3f(corner_offset(corner));
    masses += mass * mat2x3f(1 - high, high);
    momenta += mass * mat2x3f((1 - high) * velocity.xyz, high * velocity.xyz);
  }
  // A face with no mass moves as the other does.
  let both = (momenta[0] + momenta[1]) / (masses[0] + masses[1]);
  return mat2x3f(
    select(both, momenta[0] / masses[0], masses[0] > vec3f(0)), select(both, momenta[1] / masses[1], masses[1] > vec3f(0))
  );
}

fn volume_error(cell: u32, center: vec4f, weights: mat2x3f) -> f32 {
  let error = (center.x - 1) * center.w;
  // Beside air the fill is low anyway, but not beside that beyond a thin wall.
  for (var index = 0u; index < NEIGHBOURS && error < 0; index++) {
    let offset = around_offset(index);
    let other = cell_layer(cell_at(cell, offset), CENTER);
    let walled_off = any((offset != vec3i(0)) & (select(weights[0], weights[1], offset > vec3i(0)) == vec3f(0)));
    if other.x <= SURFACE_FRACTION && other.w > LEAST_AIR && !walled_off {
      return 0;
    }
  }
  return clamp(error, -LARGEST_GAP, LARGEST_CROWDING);
}

fn measure_divergence(cell: u32) {
  let center = cell_layer(cell, CENTER);
  let faces = cell_layer(cell, FACES);
  var weights = mat2x3f();
  var conductances = vec3f(0);
  var beside = 0.0;
  var from_air = 0.0;
  for (var axis = 0u; axis < DIM; axis++) {
    let next = cell_at(cell, unit(axis));
    let before = cell_layer(cell_at(cell, -unit(axis)), CENTER);
    let after = cell_layer(next, CENTER);
    weights[0] = with_lane(weights[0], axis, faces[axis]);
    weights[1] = with_lane(weights[1], axis, cell_layer(next, FACES)[axis]);
    conductances = with_lane(conductances, axis, faces[axis] * conductance(before, center));
    beside += conductances[axis] * before.z + weights[1][axis] * conductance(center, after) * after.z;
    @if(TENSION) {
      from_air += conductances[axis] * air_impulse(cell_at(cell, -unit(axis)));
      from_air += weights[1][axis] * conductance(center, after) * air_impulse(next);
    }
  }
  let open = dot(weights[0] + weights[1], vec3f(1));
  var kind = f32(AIR);
  var given = vec4f(0);
  if center.x > SURFACE_FRACTION && open > 0 {
    let velocities = face_velocities(cell);
    given.x = from_air + faces.w + dot(weights[0], velocities[0]) - dot(weights[1], velocities[1]);
    let error = volume_error(cell, center, weights);
    let correction = VOLUME_RATE * error - (VOLUME_RATE - NOISE_RATE) * clamp(error, -VOLUME_NOISE, VOLUME_NOISE);
    given.y = correction * min(open / DIM, 1);
    // A wall does not pull. One Jacobi step from the last pressure shows where it would.
    let allowed = LEAST_PULL * frame.speed_limit + frame.dt * length(frame.gravity) * height_in_hull(cell, center.w);
    let pulled = given.x + beside < -allowed * open;
    kind = select(f32(LIQUID), f32(RELEASED), open <= 2 * DIM - BESIDE_WALL && pulled && !sticks(cell));
  }
  cells[cell_entry(cell, CONDUCTANCES)] = vec4f(conductances, kind);
  cycle[cycle_entry(cell, GIVEN)] = given;
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var cell = thread.x; cell < levels.counts[0] * BLOCK_NODES; cell += groups.x * BLOCK_NODES) {
    if is_beside_liquid(cell) {
      measure_divergence(cell);
    } else {
      cells[cell_entry(cell, CONDUCTANCES)] = vec4f(0, 0, 0, AIR);
    }
  }
}
