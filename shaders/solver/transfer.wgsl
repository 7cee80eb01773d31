import constants::{DIM, GRIP, HISTORY, ID, MATERIAL, ORDER, POSITION, TILE_THREADS};
import package::grid::blocks::{CELL, cells_from, in_reach, origin_of};
import package::grid::columns::{RETIRED, sorted_word};
import package::materials::dispatch::update_material;
import package::math::basics::{is_finite, largest};
import package::solver::bindings::{books, frame, materials, tiles, world};
import package::solver::contact::{Contact, Mover, is_buried, resolve_contact};
import package::solver::ledger::flush_ledger;
import package::solver::particle::{
  Motion, load_motion, load_position, load_state, load_vector, load_word, store_motion, store_state, store_vector,
  store_word, store_words
};
import package::solver::partition::{NEAR_WALLS, partition_tile};
import package::solver::stencil::{gather_fill, gather_motion, place_stencil, scatter_motion};
import package::solver::tile::{
  Scale, bound_range, choose_scale, flush_sums, load_nodes, mark_touched, raise_peak, range_after, write_peak
};
import package::solver::volume::{relax_volume, wall_share};

// Four kernels, by two switches:
//   load     neither    moves the particles from home into block order, and measures what they will scatter
//   scatter  SCATTERS   particles to grid
//   fused    both       grid to particles, a substep, and particles to grid again
//   gather   GATHERS    grid to particles, a substep, and home
// READS_HOME and WRITES_HOME mark the first and the last.

fn limit_speed(velocity: vec3f) -> vec3f {
  let squared = dot(velocity, velocity);
  if squared > frame.speed_warning * frame.speed_warning {
    atomicStore(&books.tally.speed_warning, 1);
    if squared > frame.speed_limit * frame.speed_limit {
      atomicAdd(&books.tally.clamped_speeds, 1);
      return velocity * (frame.speed_limit * inverseSqrt(squared));
    }
  }
  return velocity;
}

// Rounds by a threshold that sweeps [0, 1) from substep to substep, so that the slowest creep still adds up.
fn moved(position: vec3u, step: vec3f, travel: f32) -> vec3u {
  let farthest = frame.speed_limit * travel;
  let fine = clamp(step, vec3f(-farthest), vec3f(farthest)) * f32(CELL);
  let threshold = f32((world.clock.substeps * 2654435769u) >> 8) / 16777216.0;
  return position + bitcast<vec3u>(vec3i(floor(fine + threshold)));
}

// Scatters a particle's momentum with the impulses of its stress and of the walls over the next substep.
fn deposit(tile: u32, local: vec3f, absolute_velocity: vec3f, contact: Contact) {
  var scale: Scale;
  @if(SCATTERS) { scale = choose_scale(tile); }
  let velocity = absolute_velocity - scale.reference;
  let push = frame.dt * contact.acceleration;
  var affine = contact.affine;
  if DIM == 2 {
    affine[2] = vec3f(0);
  }
  // A weight times the distance to its node is at most a third of the largest weight.
  let peak = largest(abs(velocity) + abs(push) + (abs(affine[0]) + abs(affine[1]) + abs(affine[2])) / 3);
  @if(READS_HOME || GATHERS) { raise_peak(peak); }
  @if(SCATTERS) {
    var impulse_scale = scale.velocity;
    if peak > scale.range {
      // The peak is reported uncut, so the next substep has the range for it.
      impulse_scale *= 0.9 * scale.range / peak;
      atomicAdd(&books.tally.overflows, 1);
    }
    let stencil = place_stencil(local);
    mark_touched(stencil.lines);
    scatter_motion(stencil, scale.weight, scale.velocity * velocity + impulse_scale * push, impulse_scale * affine);
  }
}

// The first things that are read of a particle.
struct Entry {
  position: vec3u,
  home_row: u32,
  near_walls: bool,
}

fn entry_at(tile: u32, index: u32) -> Entry {
  if index >= tiles.items[tile].count {
    return Entry();
  }
  let row = tiles.items[tile].first + index;
  let order = sorted_word(ORDER, row);
  @if(READS_HOME) let source = order & ~NEAR_WALLS;
  @else let source = row;
  return Entry(load_position(source), order & ~NEAR_WALLS, order >= NEAR_WALLS);
}

// Contact comes last, when the least is left to keep in registers. Their number decides how many tiles run at once.
fn advance(tile: u32, row: u32, entry: Entry) {
  let start = entry.position;
  if start.x == RETIRED {
    @if(WRITES_HOME) { store_word(POSITION, row, RETIRED); }
    return;
  }
  let origin = origin_of(tiles.items[tile].key);
  let material = materials[tiles.items[tile].material];
  let deforms = material.deforms != 0;
  @if(READS_HOME) let source = entry.home_row;
  @else let source = row;
  var state = load_state(source, deforms);
  var grip = vec3f(0);
  if entry.near_walls {
    grip = load_vector(GRIP, source);
  }
  @if(READS_HOME) { store_state(row, state, deforms); }
  @if(READS_HOME || WRITES_HOME) { store_word(ID, row, load_word(ID, source)); }

  @if(GATHERS) let dt = frame.dt;
  @else let dt = 0.0;
  let travel = dt / frame.cell_size;
  let local = cells_from(origin, start);
  var motion: Motion;
  @if(GATHERS) {
    motion = gather_motion(place_stencil(local), frame.cell_size);
    motion.velocity = limit_speed(motion.velocity);
  }
  @else { motion = load_motion(entry.home_row); }

  let pressed = !deforms && state.history.x < 0;
  let stress = update_material(material, &state, motion.gradient, dt);
  if !is_finite(dot(motion.velocity + stress * vec3f(1), vec3f(1))) {
    atomicAdd(&books.tally.non_finite, 1);
    store_word(POSITION, row, RETIRED);
    return;
  }
  @if(GATHERS) { store_state(row, state, deforms); }
  @if(WRITES_HOME) { store_motion(row, motion); }

  let affine = frame.cell_size * motion.gradient - (4 * frame.dt / (material.density * frame.cell_size)) * stress;
  var contact = Contact(travel * motion.velocity, grip, vec3f(0), affine);
  if entry.near_walls {
    resolve_contact(&contact, Mover(tile, origin, local, motion.velocity, travel, material.density, !deforms, pressed));
    @if(READS_HOME) { store_vector(GRIP, row, select(grip, contact.grip, is_buried(contact.grip))); }
    @if(GATHERS && SCATTERS)
    if any(contact.grip != grip) {
      store_vector(GRIP, row, contact.grip);
    }
  }
  var position = start;
  @if(GATHERS) { position = moved(start, contact.step, travel); }

  @if(WRITES_HOME) {
    store_vector(GRIP, row, contact.grip);
    store_word(MATERIAL, row, tiles.items[tile].material);
    if material.relaxation > 0 && !deforms {
      let share = material.relaxation * f32(world.clock.run_substeps) * dt;
      let fill = gather_fill(place_stencil(local)) + wall_share(tile, origin, cells_from(origin, position));
      store_word(HISTORY, row, bitcast<u32>(relax_volume(state.history.x, fill, share)));
    }
    if !in_reach(position) {
      atomicAdd(&books.tally.escaped, 1);
      position.x = RETIRED;
    }
  }
  @if(GATHERS || READS_HOME) { store_words(POSITION, row, position); }
  @if(!WRITES_HOME) { deposit(tile, cells_from(origin, position), motion.velocity, contact); }
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    @if(READS_HOME) { partition_tile(tile, thread); }
    // Every read that can start now does, so that they all wait for memory together.
    @if(SCATTERS) let own_range = range_after(tile);
    var entry = entry_at(tile, thread);
    @if(GATHERS) { load_nodes(tile, thread); }
    @if(SCATTERS) { bound_range(tile, thread, own_range); }
    workgroupBarrier();

    for (var index = thread; index < tiles.items[tile].count; index += TILE_THREADS) {
      advance(tile, tiles.items[tile].first + index, entry);
      entry = entry_at(tile, index + TILE_THREADS);
    }
    workgroupBarrier();

    @if(SCATTERS) {
      flush_ledger(tile, thread);
      flush_sums(tile, thread);
    }
    @if(READS_HOME || (GATHERS && SCATTERS))
    if thread == 0 {
      write_peak(tile);
    }
    workgroupBarrier();
  }
}
