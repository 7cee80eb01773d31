import constants::{ATTRIBUTES, ATTRIBUTE_WORDS, CELL, FIRST_OWED, MIDDLE_CELL, NONE, REACH, RETIRED, THREADS};
import package::math::basics::{compose, hash, largest, rotate};
import package::math::ticks::seconds_between;
import package::math::wide::{add_wide, negate_wide, to_wide};
import package::mpm::bindings::{frame, grid_counters, totals, world};
import package::mpm::colliders::geometry::collider_velocity;
import package::mpm::columns::capacity;
import package::mpm::grid::blocks::AXES;
import package::mpm::open::periodic::wrap_position;
import package::mpm::particles::{Motion, create_particle, store_word};
import package::mpm::regions::layout::{Emitter, EmitterState};

@group(0) @binding(23) var<storage, read_write> emitter_states: array<EmitterState>;
@group(0) @binding(24) var<storage, read> emitters: array<Emitter>;
@group(0) @binding(25) var<storage, read> sites: array<vec4f>;

// Where an emitter's centre is now, in cells, and the turn from the axes that it is drawn in.
struct Anchor {
  whole: vec3f,
  fraction: vec3f,
  rotation: vec4f,
}

fn anchor_of(emitter: Emitter) -> Anchor {
  if emitter.carrier == NONE {
    return Anchor(emitter.whole, emitter.fraction, emitter.rotation);
  }
  let carrier = &world.colliders[emitter.carrier];
  let arm = rotate((*carrier).rotation, emitter.whole + emitter.fraction);
  return Anchor((*carrier).whole, (*carrier).fraction + arm, compose((*carrier).rotation, emitter.rotation));
}

fn is_within_reach(cells: vec3f) -> bool {
  return largest(abs(cells - f32(MIDDLE_CELL))) <= REACH;
}

// Seconds of the last binning interval that lie after a time.
fn since(time: vec3u) -> f32 {
  let substeps = select(world.clock.interval_substeps, 0, grid_counters.halted != 0);
  return clamp(seconds_between(world.clock.time, time), 0, f32(substeps) * frame.dt);
}

fn emit_particle(index: u32, anchor: Anchor, turn: u32, site: u32, age: f32) {
  let emitter = &emitters[index];
  let behind = saturate((seconds_between((*emitter).lag_end, world.clock.time) + age) * (*emitter).lag_rate);
  var offset = anchor.fraction + rotate(anchor.rotation, sites[(*emitter).first_site + site].xyz + behind * (*emitter).lag_position);
  var velocity = rotate(anchor.rotation, (*emitter).velocity + behind * (*emitter).lag_velocity);
  var carried = vec3f(0);
  let carrier = (*emitter).carrier;
  if carrier != NONE {
    // It left before the carrier had turned so far.
    velocity -= age * cross(world.colliders[carrier].spin, velocity);
    carried = collider_velocity(carrier, offset - world.colliders[carrier].fraction);
  }
  let id = totals.counters.created + turn;
  let noise = vec3f(vec3u(hash(3 * id), hash(3 * id + 1), hash(3 * id + 2))) * 0x1p-32f - 0.5;
  offset += age / frame.cell_size * velocity + (*emitter).jitter * AXES * noise;
  var position = vec3u(anchor.whole + floor(offset)) * CELL + vec3u(round(f32(CELL) * fract(offset)));
  @if(PERIODIC) { position = wrap_position(position); }
  if !is_within_reach(anchor.whole + offset) {
    atomicAdd(&totals.counters.escaped, 1);
    position.x = RETIRED;
  }
  let row = grid_counters.rows + turn;
  create_particle(row, id, (*emitter).material, position, Motion(velocity + carried, mat3x3f()));
  for (var word = 0u; word < ATTRIBUTE_WORDS; word++) {
    store_word(ATTRIBUTES + word, row, bitcast<u32>((*emitter).attributes[word]));
  }
}

// Makes the particles due in the last binning interval, each as far along as it would have come by now. One
// workgroup takes the emitters in order, so that ids repeat.
@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  for (var index = 0u; index < arrayLength(&emitters); index++) {
    let emitter = emitters[index];
    var state = emitter_states[emitter.slot];
    if state.serial != emitter.serial {
      state = EmitterState(FIRST_OWED, 0, emitter.serial);
    }
    let anchor = anchor_of(emitter);
    let owed = state.owed + emitter.rate * (since(emitter.start) - since(emitter.stop));
    let due = floor(owed);
    let open = emitter.blocked == 0 && is_within_reach(anchor.whole + anchor.fraction);
    let made = select(0, min(u32(due), capacity.room - grid_counters.rows), open);
    for (var turn = thread; turn < made; turn += THREADS) {
      let age = since(emitter.stop) + (owed - 1 - f32(turn)) / emitter.rate;
      emit_particle(index, anchor, turn, (state.cursor + turn) % emitter.site_count, age);
    }
    storageBarrier();
    if thread == 0 {
      emitter_states[emitter.slot] = EmitterState(owed - due, (state.cursor + made) % emitter.site_count, emitter.serial);
      grid_counters.rows += made;
      totals.counters.created += made;
      @if(OPENINGS)
      if emitter.opening > 0 {
        atomicAdd(&totals.counters.passed[emitter.opening - 1], made);
      }
      let withheld = add_wide(to_wide(due), negate_wide(vec2u(made, 0)));
      totals.counters.withheld = add_wide(totals.counters.withheld, withheld);
    }
    storageBarrier();
  }
}
