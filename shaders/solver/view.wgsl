import constants::{ID, MATERIAL};
import package::grid::blocks::{CELL, MIDDLE_CELL};
import package::grid::columns::{RETIRED, home_position, home_word};
import package::grid::layout::Census;
import package::materials::dispatch::update_material;
import package::math::basics::trace;
import package::solver::bindings::{frame, materials};
import package::solver::particle::{load_motion, load_state};

const THREADS = 256u;

struct DrawArguments {
  vertices: u32,
  instances: atomic<u32>,
}

@group(0) @binding(30) var<storage, read_write> draw_arguments: DrawArguments;
@if(!CLEARS) @group(0) @binding(31) var<storage, read_write> census: Census;
@if(!CLEARS) @group(0) @binding(32) var<uniform> view_origin: vec4f;
@if(!CLEARS) @group(0) @binding(33) var<storage, read_write> view_positions: array<vec4f>;
@if(!CLEARS) @group(0) @binding(34) var<storage, read_write> view_velocities: array<vec4f>;
@if(!CLEARS) @group(0) @binding(35) var<storage, read_write> view_materials: array<u32>;
@if(!CLEARS) @group(0) @binding(36) var<storage, read_write> view_ids: array<u32>;
@if(!CLEARS) @group(0) @binding(37) var<storage, read_write> view_pressures: array<f32>;

@if(CLEARS) @compute @workgroup_size(1)
fn main() {
  atomicStore(&draw_arguments.instances, 0);
}

// Packs the live particles, in SI units, at the front of the view's buffers.
@if(!CLEARS) @compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var row = thread.x; row < census.rows; row += groups.x * THREADS) {
    let steps = home_position(row);
    if steps.x == RETIRED {
      continue;
    }
    let material = materials[home_word(MATERIAL, row)];
    let motion = load_motion(row);
    var state = load_state(row, material.deforms != 0);
    let stress = update_material(material, &state, motion.gradient, 0);
    let volume = select(exp(state.history.x), determinant(state.deformation), material.deforms != 0);
    let cells = vec3f(bitcast<vec3i>(steps - MIDDLE_CELL * CELL)) / f32(CELL);

    let slot = atomicAdd(&draw_arguments.instances, 1);
    view_positions[slot] = vec4f(view_origin.xyz + frame.cell_size * cells, 1);
    view_velocities[slot] = vec4f(motion.velocity, volume);
    view_materials[slot] = home_word(MATERIAL, row);
    view_ids[slot] = home_word(ID, row);
    view_pressures[slot] = -trace(stress) / (3 * max(abs(volume), 1e-6));
  }
}
