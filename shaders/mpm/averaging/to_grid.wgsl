// The first half of the average: P2G with no force. A workgroup takes all of one material in one block.
// A material with FLIP gives its velocity, and any other the way from each particle to the node. Both give their log volume.
import constants::{AVERAGING_THREADS, CELL, DIM, LARGEST_AVERAGED, ORDER};
import package::math::basics::{IDENTITY, largest};
import package::math::lanes::with_lane_4i;
import package::mpm::average::{averaged_volume, is_averaged};
import package::mpm::averaging::sums::{
  CORE_NODES, CORE_START, CORE_STRIDES, CORE_WORDS, LAST_CORE_LAYER, core_node, set_core_sum
};
import package::mpm::bindings::{frame, materials, tiles};
import package::mpm::columns::{binned_word, particle_position};
import package::mpm::finite::is_finite;
import package::mpm::grid::blocks::origin_of;
import package::mpm::layout::Material;
import package::mpm::particles::{Motion, load_motion};
import package::mpm::stencil::{Stencil, layer_weight, place_stencil, stencil_layers};
import package::mpm::tiles::scale::weight_scale;
import package::mpm::tiles::sums::{META_UNITS, write_metadata};
import package::mpm::tiles::workgroup::rounded_product;

// A plane for each axis of the vector, then the log volume, then the weight.
const PLANES = u32(DIM) + 2;

var<workgroup> core: array<atomic<i32>, PLANES * CORE_WORDS>;
var<workgroup> core_peak: atomic<u32>;

// Its change across a cell stands in for C.
fn vector_field(material: Material, row: u32) -> Motion {
  if material.flip_share == 0 {
    return Motion(vec3f(0), IDENTITY);
  }
  let motion = load_motion(row);
  return Motion(motion.velocity, frame.cell_size * motion.affine);
}

fn peak_of(field: Motion) -> f32 {
  return largest(abs(field.velocity) + (abs(field.affine[0]) + abs(field.affine[1]) + abs(field.affine[2])) / 3);
}

// The arguments are in fixed-point units.
fn add_to_core(stencil: Stencil, weight: f32, value: vec4f, q: mat3x4f) {
  let w = stencil.weights;
  var earlier = 0;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    let corner = value + (f32(k) * q[2] - q * stencil.offset);
    let first = min(dot(stencil.node - CORE_START, CORE_STRIDES) + k * CORE_STRIDES.z, LAST_CORE_LAYER);
    let wz = layer_weight(stencil, k);
    for (var j = 0u; j < 3; j++) {
      for (var i = 0u; i < 3; i++) {
        let share = w[j].y * wz * w[i].x;
        let terms = rounded_product(share, corner + (f32(j) * q[1] + f32(i) * q[0]));
        let at = first + j * CORE_STRIDES.y + i;
        for (var plane = 0u; plane <= u32(DIM); plane++) {
          earlier |= atomicAdd(&core[plane * CORE_WORDS + at], terms[select(plane, 3, plane == DIM)]);
        }
        earlier |= atomicAdd(&core[(PLANES - 1) * CORE_WORDS + at], rounded_product(share, vec4f(weight)).x);
      }
    }
  }
  // Never stores. See `keep_alive`.
  if frame.layers == 0 {
    atomicStore(&core[0], earlier);
  }
}

fn flush_core(tile: u32, thread: u32) {
  for (var index = thread; index < CORE_NODES; index += AVERAGING_THREADS) {
    let at = dot(core_node(index), CORE_STRIDES);
    var values = vec4i(0);
    for (var plane = 0u; plane <= u32(DIM); plane++) {
      values = with_lane_4i(values, select(plane, 3, plane == DIM), atomicExchange(&core[plane * CORE_WORDS + at], 0));
    }
    set_core_sum(tile, index, values, atomicExchange(&core[(PLANES - 1) * CORE_WORDS + at], 0));
  }
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    let item = &tiles.items[tile];
    let material = materials[(*item).material];
    if (*item).group_first != tile || !(is_averaged(material) || material.firm != 0) {
      continue;
    }
    let end = (*item).first + (*item).group_particles;
    var peak = 0.0;
    for (var at = (*item).first + thread; at < end; at += AVERAGING_THREADS) {
      let own = peak_of(vector_field(material, binned_word(ORDER, at)));
      peak = select(peak, max(peak, own), is_finite(own));
    }
    if bitcast<u32>(peak) > atomicLoad(&core_peak) {
      atomicMax(&core_peak, bitcast<u32>(peak));
    }
    workgroupBarrier();
    let weight = weight_scale((*item).group_particles);
    let range = max(1.01 * bitcast<f32>(atomicLoad(&core_peak)), 1e-12);
    let scales = weight / vec3f(range, LARGEST_AVERAGED, 1);
    for (var at = (*item).first + thread; at < end; at += AVERAGING_THREADS) {
      let row = binned_word(ORDER, at);
      let field = vector_field(material, row);
      let volume = averaged_volume(material, row);
      // P2G will retire one that is not finite.
      if is_finite(dot(field.velocity + field.affine * vec3f(1), vec3f(1))) {
        let stencil = place_stencil(particle_position(row) - origin_of((*item).key) * CELL);
        let q = scales.x * mat3x4f(vec4f(field.affine[0], 0), vec4f(field.affine[1], 0), vec4f(field.affine[2], 0));
        add_to_core(stencil, weight, scales.xxxy * vec4f(field.velocity, volume), q);
      }
    }
    workgroupBarrier();
    flush_core(tile, thread);
    if thread == 0 {
      write_metadata(tile, META_UNITS, vec4f(1 / scales, 0));
      atomicStore(&core_peak, 0);
    }
    workgroupBarrier();
  }
}
