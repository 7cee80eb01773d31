import constants::{
  BLOCK_NODES, BURIED, CELL, FIELDS, FRICTION_SPRINGS, MATERIAL_COUNT, MIDDLE_CELL, ORDER, POSITIONS, REST, RETIRED,
  VELOCITIES
};
import package::backends::gpu::user_types::{Block, Moment, Node, Particle, particle_in_row, to_metres};
import package::math::ticks::seconds_between;
import package::mpm::bindings::{blocks, frame, grid_counters, materials, nodes, tiles, totals, world};
import package::mpm::columns::{binned_word, particle_position, particle_word};
import package::mpm::convert::{convert, remove_particle};
import package::mpm::finite::is_finite;
import package::mpm::traces::trace_step;
import package::mpm::grid::blocks::{AXES, first_node, in_reach, node_position};
import package::mpm::particles::{store_vector, store_word, store_words};
import package::mpm::sleep::rest::is_calm;
import package::mpm::tiles::rows::listed_tiles;
import package::mpm::world::is_spare_substep;
import package::user::attributes::store_attributes;
import package::user::code::visit;

// Calls a user's `visit` at one of three points of the frame.

fn now(dt: f32) -> Moment {
  return Moment(seconds_between(world.clock.time, vec3u(0)), dt);
}

// A change wakes the particle.
fn store_velocity(row: u32, before: vec3f, after: vec3f) {
  store_vector(VELOCITIES, row, after);
  @if(SLEEP)
  if any(after != before) {
    store_word(REST, row, 0);
  }
}

@if(AFTER_FRAME)
fn store_changes(row: u32, before: Particle, after: Particle) {
  if after.removed {
    remove_particle(row);
    return;
  }
  let moved = any(bitcast<vec3u>(after.position) != bitcast<vec3u>(before.position));
  @if(SLEEP)
  if moved {
    atomicAdd(&totals.counters.undermined, u32(is_calm(particle_word(REST, row))));
    store_word(REST, row, 0);
  }
  store_velocity(row, before.velocity, after.velocity);
  @if(HAS_ATTRIBUTES) { store_attributes(row, after.attributes); }
  if after.material != before.material {
    if after.material < MATERIAL_COUNT && materials[after.material].present != 0 {
      convert(row, after.material);
    } else {
      atomicAdd(&totals.counters.refused_changes, 1);
    }
  }
  if moved {
    let cells = AXES * (after.position - frame.origin) / frame.cell_size;
    let position = MIDDLE_CELL * CELL + bitcast<vec3u>(vec3i(f32(CELL) * clamp(cells, vec3f(-2047), vec3f(2047))));
    @if(DISPLACEMENTS_KEPT) { trace_step(row, row, vec3f(bitcast<vec3i>(position - particle_position(row))) / f32(CELL)); }
    store_words(POSITIONS, row, position);
    @if(!PROJECTION) { store_vector(FRICTION_SPRINGS, row, vec3f(BURIED, 0, 0)); }
    if !is_finite(cells.x + cells.y + cells.z) || !in_reach(position) {
      store_word(POSITIONS, row, RETIRED);
      atomicAdd(&totals.counters.escaped, 1);
    }
  }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(AFTER_BINNING)
  for (var tile = group.x; tile < listed_tiles(); tile += groups.x) {
    let item = &tiles.items[tile];
    let block = Block(tiles.items[(*item).group_first].first, (*item).group_particles);
    for (var index = thread; index < (*item).count; index += BLOCK_NODES) {
      let row = binned_word(ORDER, (*item).first + index);
      var particle = particle_in_row(row);
      let before = particle.velocity;
      visit(&particle, block, now(frame.interval_time));
      store_velocity(row, before, particle.velocity);
      @if(HAS_ATTRIBUTES) { store_attributes(row, particle.attributes); }
    }
  }
  @if(AFTER_GRID)
  for (var block = group.x; block < blocks.head.count; block += groups.x) {
    let at = first_node(block, 0) + thread;
    let last = first_node(block, FIELDS - 1) + thread;
    let fill = nodes[at].w;
    if fill > 0 && !is_spare_substep() {
      // Where a liquid slips along a solid, the user sees the mean of the two, and a change moves both alike.
      let mean = (nodes[at].xyz + nodes[last].xyz) / 2;
      var node = Node(to_metres(node_position(blocks.items[block].key, thread)), mean, fill);
      visit(&node, now(frame.dt));
      let half_slip = (nodes[at].xyz - nodes[last].xyz) / 2;
      nodes[at] = vec4f(AXES * node.velocity + half_slip, fill);
      nodes[last] = vec4f(AXES * node.velocity - half_slip, fill);
    }
  }
  // A frame that found the table full is not over.
  @if(AFTER_FRAME)
  for (var row = group.x * BLOCK_NODES + thread; row < grid_counters.rows && grid_counters.stalled == 0; row += groups.x * BLOCK_NODES) {
    if particle_position(row).x != RETIRED {
      let before = particle_in_row(row);
      var particle = before;
      visit(&particle, now(frame.duration));
      store_changes(row, before, particle);
    }
  }
}
