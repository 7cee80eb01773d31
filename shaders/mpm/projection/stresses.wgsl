// The yield stress and flow index of a Herschel-Bulkley liquid. A second P2G gives the nodes the force of the stress τ that
// its particles remember, as MLS-MPM does (Hu et al. 2018): (m v)_i −= w_ip V (4 Δt / Δx²) τ (x_i − x_p). It also gives them
// the harmonic mean of the viscosity K γ̇ⁿ⁻¹ at the last step's shear rate, and the yield stress with which a wall holds them.
// The transfer is `p2g` under the switch STRESSES. This kernel adds up its sums.
import constants::{BLOCK_NODES, BLOCK_SIDE, DIM, LEAST_FLOW, MATERIALS, SHIFT_PER_STRAIN, VISCOUS_STEP};
import package::materials::viscoplastic::{Parameters, apparent_viscosity, shear_stress};
import package::math::stretch::shear_rate;
import package::mpm::averaging::sums::{CORE_SIDE, CORE_START, core_sum, core_units};
import package::mpm::bindings::{blocks, frame, materials, nodes, tiles};
import package::mpm::columns::particle_word;
import package::mpm::grid::blocks::{CORNERS, corner_offset, node_in_block};
import package::mpm::particles::{load_motion, load_state, store_deformation};
import package::mpm::projection::cells::{NODE_VALUES, VELOCITY, YIELD_STRESS, cell_entry, cells, node_entry};

fn parameters_of(material: u32) -> Parameters {
  let given = materials[material].parameters;
  return Parameters(given[0].x, given[0].y, given[0].z, given[0].w, given[1].x, given[1].y, 0, 0, 0);
}

fn most_viscosity(material: u32) -> f32 {
  return VISCOUS_STEP * materials[material].density * frame.cell_size * frame.cell_size / frame.dt;
}

// In the form of `carried_by`: the stress's impulse for the velocity, and one over the viscosity for the pressure.
fn stress_carried_by(row: u32) -> mat4x4f {
  let material = particle_word(MATERIALS, row);
  let affine = load_motion(row).affine;
  var state = load_state(row, true);
  let q = (-4 * frame.dt / frame.cell_size) * shear_stress(parameters_of(material), 0, &state, affine, 0).stress;
  let viscosity = clamp(apparent_viscosity(parameters_of(material), shear_rate(affine)), LEAST_FLOW, most_viscosity(material));
  return mat4x4f(vec4f(q[0], 0), vec4f(q[1], 0), vec4f(f32(DIM - 2) * q[2], 0), vec4f(0, 0, 0, 1 / viscosity));
}

// For G2P, which has found the particle's C. Gives the share that it takes of the shift: a heap at rest must stay so.
fn strain_particle(material: u32, row: u32, affine: mat3x3f) -> f32 {
  if materials[material].remembers_shear == 0 {
    return 1;
  }
  var state = load_state(row, true);
  shear_stress(parameters_of(material), 0, &state, affine, frame.dt);
  store_deformation(row, state.deformation);
  return select(1, min(SHIFT_PER_STRAIN * shear_rate(affine) * frame.dt, 1), materials[material].yield_stress > 0);
}

fn add_stresses(node: u32) {
  let block = &blocks.items[node / BLOCK_NODES];
  var impulse = vec3f(0);
  // Σ w times one over the viscosity, the viscosity that P2G has given, the yield stress and 1.
  var sums = vec4f(0);
  for (var corner = 0u; corner < CORNERS; corner++) {
    let place = corner_offset(corner) * BLOCK_SIDE + node_in_block(node % BLOCK_NODES) - CORE_START;
    // Before the core's first node, a place wraps around.
    for (var index = 0u; index < (*block).tile_count[corner] && all(place < vec3u(CORE_SIDE)); index++) {
      let tile = (*block).first_tile[corner] + index;
      let material = &materials[tiles.items[tile].material];
      if tiles.items[tile].group_first == tile && (*material).remembers_shear != 0 {
        let sum = core_sum(tile, core_units(tile), place);
        let fluidity = max(sum.values.w, sum.weight / most_viscosity(tiles.items[tile].material));
        impulse += sum.values.xyz;
        sums += vec4f(fluidity, sum.weight * vec3f((*material).density * (*material).diffusivity, (*material).yield_stress, 1));
      }
    }
  }
  let velocity = nodes[node_entry(node, VELOCITY)];
  let weight = velocity.w / frame.particle_fill;
  let any_here = sums.w > 0 && weight > 0;
  cells[cell_entry(node, YIELD_STRESS)] = vec4f(select(0, sums.z / weight, any_here));
  if any_here {
    let values = &cells[cell_entry(node, NODE_VALUES)];
    nodes[node_entry(node, VELOCITY)] = velocity + vec4f(impulse / (weight * (*values).x), 0);
    (*values).y = max((*values).y + (sums.w * sums.w / sums.x - sums.y) / weight, 0);
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var node = thread.x; node < blocks.head.count * BLOCK_NODES && blocks.head.ready != 0; node += groups.x * BLOCK_NODES) {
    add_stresses(node);
  }
}
