import constants::{DIM, GRIP, HISTORY, ID, MATERIAL, ORDER, POSITION};
import package::grid::blocks::{CELL, cells_from, in_reach, origin_of};
import package::grid::columns::{RETIRED, sorted_word};
import package::materials::dispatch::update_material;
import package::math::basics::is_finite;
import package::solver::bindings::{books, frame, materials, tiles, world};
import package::solver::contact::{Contact, Mover, is_buried, resolve_contact};
import package::solver::deposit::Deposit;
import package::solver::jobs::Seat;
import package::solver::nodes::gather_nodes;
import package::solver::particle::{
  Motion, load_motion, load_position, load_state, load_vector, load_word, store_motion, store_state, store_vector,
  store_word, store_words
};
import package::solver::partition::NEAR_WALLS;
import package::solver::stencil::place_stencil;
import package::solver::volume::{relax_volume, wall_share};

// One particle's part in each of the kernels of `transfer.wgsl`.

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

// The first things that are read of a particle.
struct Entry {
  position: vec3u,
  order: u32,
}

fn entry_at(seat: Seat, index: u32) -> Entry {
  if index >= seat.count {
    return Entry();
  }
  let row = tiles.items[seat.tile].first + index;
  let order = sorted_word(ORDER, row);
  @if(READS_HOME) let source = order & ~NEAR_WALLS;
  @else let source = row;
  return Entry(load_position(source), order);
}

// Registers decide how many jobs run at once. To spare them, contact comes last, when the least is left to keep, and
// the tile's fields are read again for each particle.
fn advance(tile: u32, packed: bool, index: u32, entry: Entry) -> Deposit {
  let row = tiles.items[tile].first + index;
  let start = entry.position;
  if start.x == RETIRED {
    @if(WRITES_HOME) { store_word(POSITION, row, RETIRED); }
    return Deposit();
  }
  let origin = origin_of(tiles.items[tile].key);
  let material = materials[tiles.items[tile].material];
  let deforms = material.deforms != 0;
  let home_row = entry.order & ~NEAR_WALLS;
  let near_walls = entry.order >= NEAR_WALLS;
  @if(READS_HOME) let source = home_row;
  @else let source = row;
  var state = load_state(source, deforms);
  var grip = vec3f(0);
  if near_walls {
    grip = load_vector(GRIP, source);
  }
  @if(READS_HOME) { store_state(row, state, deforms); }
  @if(READS_HOME || WRITES_HOME) { store_word(ID, row, load_word(ID, source)); }

  @if(GATHERS) let dt = frame.dt;
  @else let dt = 0.0;
  let travel = dt / frame.cell_size;
  let local = cells_from(origin, start);
  @if(GATHERS) let gathered = gather_nodes(tile, packed, place_stencil(start - origin * CELL), frame.cell_size);
  @if(GATHERS) let motion = Motion(limit_speed(gathered.motion.velocity), gathered.motion.gradient);
  @else let motion = load_motion(home_row);

  let pressed = !deforms && state.history.x < 0;
  let stress = update_material(material, &state, motion.gradient, dt);
  if !is_finite(dot(motion.velocity + stress * vec3f(1), vec3f(1))) {
    atomicAdd(&books.tally.non_finite, 1);
    store_word(POSITION, row, RETIRED);
    return Deposit();
  }
  @if(GATHERS) { store_state(row, state, deforms); }
  @if(WRITES_HOME) { store_motion(row, motion); }

  let affine = frame.cell_size * motion.gradient - (4 * frame.dt / (material.density * frame.cell_size)) * stress;
  var contact = Contact(travel * motion.velocity, grip, vec3f(0), affine);
  if near_walls {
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
      let fill = gathered.fill + wall_share(tile, origin, cells_from(origin, position));
      store_word(HISTORY, row, bitcast<u32>(relax_volume(state.history.x, fill, share)));
    }
    if !in_reach(position) {
      atomicAdd(&books.tally.escaped, 1);
      position.x = RETIRED;
    }
  }
  @if(GATHERS || READS_HOME) { store_words(POSITION, row, position); }
  if DIM == 2 {
    contact.affine[2] = vec3f(0);
  }
  return Deposit(true, position - origin * CELL, motion.velocity, frame.dt * contact.acceleration, contact.affine);
}
