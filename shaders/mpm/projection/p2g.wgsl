// P2G with no stress (Jiang et al. 2015). Each particle p adds to each node i around it
//   m_i += w_ip m_p,    (m v)_i += w_ip m_p (v_p + C_p (x_i − x_p)),
// and likewise the pressure that it remembers, from which the solve starts. It follows a binning, so it sums into the
// tiles' cores as the average does, with a range that it has measured and cannot overflow. It also copies what G2P needs
// into block order. Under the switch STRESSES it transfers a viscoplastic liquid's stress instead.
import constants::{AVERAGING_THREADS, CELL, IDS, ORDER, POSITIONS, REST, RETIRED};
import package::math::basics::largest;
import package::mpm::averaging::to_grid::{add_to_core, flush_core};
import package::mpm::bindings::{frame, materials, tiles, totals};
import package::mpm::columns::{binned_word, particle_position, particle_word};
import package::mpm::finite::is_finite;
import package::mpm::grid::blocks::origin_of;
import package::mpm::particles::{load_motion, load_state, store_deformation, store_word, store_words};
import package::mpm::projection::stresses::stress_carried_by;
import package::mpm::projection::one_sided::add_to_own_nodes;
import package::mpm::projection::sides::{BEYOND, NEAR_WALL};
import package::mpm::stencil::place_stencil;
import package::mpm::tiles::scale::weight_scale;
import package::mpm::tiles::sums::{META_UNITS, write_metadata};
import package::mpm::traces::trace_step;

// The largest velocity and pressure in a group of tiles, which set the scales of its fixed-point sums.
var<workgroup> peaks: array<atomic<u32>, 2>;

// The change of velocity and pressure across a cell along each axis, and then their values.
@if(!STRESSES)
fn carried_by(row: u32) -> mat4x4f {
  let motion = load_motion(row);
  let slopes = frame.cell_size * motion.affine;
  let pressure = load_state(row, false).history;
  return mat4x4f(
    vec4f(slopes[0], pressure.y), vec4f(slopes[1], pressure.z), vec4f(slopes[2], pressure.w), vec4f(motion.velocity, pressure.x)
  );
}

@if(STRESSES)
fn carried_by(row: u32) -> mat4x4f {
  return stress_carried_by(row);
}

fn is_sound(carried: mat4x4f) -> bool {
  return is_finite(dot(carried * vec4f(1), vec4f(1)));
}

fn measure_peaks(first: u32, end: u32) {
  var peak = vec4f(0);
  for (var at = first; at < end; at += AVERAGING_THREADS) {
    let carried = carried_by(binned_word(ORDER, at));
    // A weight times the distance to its node is at most a third of the largest weight.
    let own = abs(carried[3]) + (abs(carried[0]) + abs(carried[1]) + abs(carried[2])) / 3;
    peak = select(peak, max(peak, own), is_sound(carried));
  }
  if first < end {
    atomicMax(&peaks[0], bitcast<u32>(largest(peak.xyz)));
    atomicMax(&peaks[1], bitcast<u32>(peak.w));
  }
}

fn add_particle(at: u32, origin: vec3u, scales: vec3f) {
  let row = binned_word(ORDER, at);
  let position = particle_position(row);
  let carried = carried_by(row);
  @if(STRESSES) { store_deformation(at, load_state(row, true).deformation); }
  @else {
    store_word(IDS, at, particle_word(IDS, row));
    @if(SLEEP) { store_word(REST, at, particle_word(REST, row)); }
    store_words(POSITIONS, at, position);
    @if(DISPLACEMENTS_KEPT) { trace_step(row, at, vec3f(0)); }
  }
  if is_sound(carried) {
    let each = scales.xxxy;
    let slopes = mat3x4f(each * carried[0], each * carried[1], each * carried[2]);
    let stencil = place_stencil(position - origin * CELL);
    @if(THIN_WALLS)
    if (binned_word(BEYOND, at) & ~NEAR_WALL) != 0 {
      add_to_own_nodes(stencil, binned_word(BEYOND, at), scales.z, each * carried[3], slopes);
      return;
    }
    add_to_core(stencil, scales.z, each * carried[3], slopes);
  } else if binned_word(POSITIONS, at) != RETIRED {
    atomicAdd(&totals.counters.non_finite, 1);
    store_word(POSITIONS, at, RETIRED);
  }
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    if tiles.items[tile].group_first != tile {
      continue;
    }
    @if(STRESSES)
    if materials[tiles.items[tile].material].remembers_shear == 0 {
      continue;
    }
    let first = tiles.items[tile].first;
    let count = tiles.items[tile].group_particles;
    measure_peaks(first + thread, first + count);
    workgroupBarrier();
    let ranges = max(1.01 * bitcast<vec2f>(vec2u(atomicLoad(&peaks[0]), atomicLoad(&peaks[1]))), vec2f(1e-12));
    let scales = weight_scale(count) / vec3f(ranges, 1);
    for (var index = thread; index < count; index += AVERAGING_THREADS) {
      add_particle(first + index, origin_of(tiles.items[tile].key), scales);
    }
    workgroupBarrier();
    flush_core(tile, thread);
    if thread < 2 {
      atomicStore(&peaks[thread], 0);
    } else if thread == 2 {
      write_metadata(tile, META_UNITS, vec4f(1 / scales, 0));
    }
    workgroupBarrier();
  }
}
