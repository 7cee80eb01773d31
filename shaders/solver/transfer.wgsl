import constants::{GRIP, ID, MATERIAL, ORDER, POSITION, TILE_THREADS, DIM};
import package::grid::blocks::{CELL, in_reach, origin_of};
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
import package::solver::stencil::{gather_fill, gather_motion, place_stencil, scatter_motion};
import package::solver::tile::{Scale, bound_range, choose_scale, flush_sums, load_nodes, raise_peak, write_peak};
import package::solver::volume::{relax_state, wall_share};

// Four kernels, by two switches:
//   load     neither    moves the particles from home into block order, and measures what they will scatter
//   scatter  SCATTERS   particles to grid
//   fused    both       grid to particles, a substep, and particles to grid again
//   gather   GATHERS    grid to particles, a substep, and home
// READS_HOME and WRITES_HOME mark the first and the last.

fn cells_from(origin: vec3u, position: vec3u) -> vec3f {
  return vec3f(bitcast<vec3i>(position - origin * CELL)) / f32(CELL);
}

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
// Returns the most that it adds to a node, for a weight of one.
fn deposit(local: vec3f, motion: Motion, stress: mat3x3f, contact: Contact, density: f32, scale: Scale) -> f32 {
  let velocity = motion.velocity - scale.reference;
  let push = frame.dt * contact.acceleration;
  var affine = frame.cell_size * motion.gradient + (4 * frame.dt) * contact.moment
    - (4 * frame.dt / (density * frame.cell_size)) * stress;
  if DIM == 2 {
    affine[2] = vec3f(0);
  }
  // A weight times the distance to its node is at most a third of the largest weight.
  let peak = largest(abs(velocity) + abs(push) + (abs(affine[0]) + abs(affine[1]) + abs(affine[2])) / 3);
  @if(SCATTERS) {
    var impulse_scale = scale.velocity;
    if peak > scale.range {
      // The peak is reported uncut, so the next substep has the range for it.
      impulse_scale *= 0.9 * scale.range / peak;
      atomicAdd(&books.tally.overflows, 1);
    }
    let scaled = scale.velocity * velocity + impulse_scale * push;
    scatter_motion(place_stencil(local), scale.weight, scaled, impulse_scale * affine);
  }
  return peak;
}

fn advance(tile: u32, row: u32, scale: Scale) -> f32 {
  let origin = origin_of(tiles.items[tile].key);
  let near_walls = tiles.items[tile].near_count > 0;
  let material_index = tiles.items[tile].material;
  let material = materials[material_index];
  let deforms = material.deforms != 0;

  @if(READS_HOME) let source = sorted_word(ORDER, row);
  @else let source = row;
  var position = load_position(source);
  var state = load_state(source, deforms);
  if position.x == RETIRED {
    @if(WRITES_HOME) { store_word(POSITION, row, RETIRED); }
    return 0;
  }

  @if(GATHERS) let dt = frame.dt;
  @else let dt = 0.0;
  let travel = dt / frame.cell_size;
  let local = cells_from(origin, position);
  var motion: Motion;
  @if(GATHERS) {
    motion = gather_motion(place_stencil(local), frame.cell_size);
    motion.velocity = limit_speed(motion.velocity);
  }
  @else { motion = load_motion(sorted_word(ORDER, row)); }

  var contact = Contact(travel * motion.velocity, vec3f(0), vec3f(0), mat3x3f());
  if near_walls {
    let grip = load_vector(GRIP, source);
    let pressed = !deforms && state.history.x < 0;
    let mover = Mover(tile, origin, local, motion.velocity, travel, material.density, !deforms, pressed);
    contact = resolve_contact(mover, grip);
    @if(READS_HOME) { store_vector(GRIP, row, select(grip, contact.grip, is_buried(contact.grip))); }
    @if(GATHERS && SCATTERS)
    if any(contact.grip != grip) {
      store_vector(GRIP, row, contact.grip);
    }
  }
  @if(GATHERS) { position = moved(position, contact.step, travel); }
  @if(READS_HOME) { store_state(row, state, deforms); }
  let stress = update_material(material, &state, motion.gradient, dt);

  var peak = 0.0;
  if !is_finite(dot(motion.velocity + stress * vec3f(1), vec3f(1))) {
    atomicAdd(&books.tally.non_finite, 1);
    store_word(POSITION, row, RETIRED);
    return peak;
  }
  @if(WRITES_HOME) {
    if material.relaxation > 0 {
      let share = material.relaxation * f32(world.clock.run_substeps) * dt;
      let walls = wall_share(tile, origin, cells_from(origin, position));
      relax_state(&state, deforms, gather_fill(place_stencil(local)) + walls, share);
    }
    if !in_reach(position) {
      atomicAdd(&books.tally.escaped, 1);
      position.x = RETIRED;
    }
    store_motion(row, motion);
    store_vector(GRIP, row, contact.grip);
    store_word(MATERIAL, row, material_index);
  }
  @else { peak = deposit(cells_from(origin, position), motion, stress, contact, material.density, scale); }
  @if(GATHERS || READS_HOME) { store_words(POSITION, row, position); }
  @if(GATHERS) { store_state(row, state, deforms); }
  @if(READS_HOME || WRITES_HOME) { store_word(ID, row, load_word(ID, source)); }
  return peak;
}

@compute @workgroup_size(TILE_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    @if(GATHERS) { load_nodes(tile, thread); }
    @if(SCATTERS) { bound_range(tile, thread); }
    workgroupBarrier();

    var scale: Scale;
    @if(SCATTERS) { scale = choose_scale(tile); }
    var peak = 0.0;
    for (var index = thread; index < tiles.items[tile].count; index += TILE_THREADS) {
      peak = max(peak, advance(tile, tiles.items[tile].first + index, scale));
    }
    @if(READS_HOME || (GATHERS && SCATTERS)) { raise_peak(peak); }
    workgroupBarrier();

    @if(SCATTERS) {
      flush_sums(tile, thread, scale);
      flush_ledger(tile, thread);
    }
    @if(READS_HOME || (GATHERS && SCATTERS))
    if thread == 0 {
      write_peak(tile);
    }
    workgroupBarrier();
  }
}
