import constants::{CELL, EMITTERS, THREADS};
import package::math::basics::hash;
import package::math::ticks::seconds_between;
import package::math::wide::{add_wide, negate_wide, to_wide};
import package::mpm::bindings::{frame, grid_counters, totals, world};
import package::mpm::columns::capacity;
import package::mpm::layout::Emitter;
import package::mpm::particles::{Motion, create_particle};

@group(0) @binding(24) var<storage, read_write> emitters: array<Emitter>;
@group(0) @binding(25) var<storage, read> sites: array<vec4u>;

// Seconds of the last binning interval that lie after a time.
fn since(time: vec3u) -> f32 {
  let substeps = select(world.clock.interval_substeps, 0, grid_counters.halted != 0);
  return clamp(seconds_between(world.clock.time, time), 0, f32(substeps) * frame.dt);
}

// Makes the particles due in the last binning interval, each as far along as it would have come by now. One
// workgroup takes the emitters in order, so that ids repeat.
@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
  for (var index = 0u; index < EMITTERS; index++) {
    let emitter = emitters[index];
    let owed = emitter.owed + emitter.rate * (since(emitter.start) - since(emitter.stop));
    let due = floor(owed);
    let made = min(u32(due), capacity.room - grid_counters.rows);
    for (var turn = thread; turn < made; turn += THREADS) {
      let id = totals.counters.created + turn;
      let site = sites[emitter.first_site + (emitter.cursor + turn) % emitter.site_count].xyz;
      let travel = (since(emitter.stop) + (owed - 1 - f32(turn)) / emitter.rate) / frame.cell_size;
      let noise = vec3f(vec3u(hash(3 * id), hash(3 * id + 1), hash(3 * id + 2))) * 0x1p-32f - 0.5;
      let offset = vec3i(round(f32(CELL) * (travel * emitter.velocity + emitter.jitter * noise)));
      let motion = Motion(emitter.velocity, mat3x3f());
      create_particle(grid_counters.rows + turn, id, emitter.material, site + bitcast<vec3u>(offset), motion);
    }
    storageBarrier();
    if thread == 0 {
      emitters[index].owed = owed - due;
      emitters[index].cursor = (emitter.cursor + made) % emitter.site_count;
      grid_counters.rows += made;
      totals.counters.created += made;
      let withheld = add_wide(to_wide(due), negate_wide(vec2u(made, 0)));
      totals.counters.withheld = add_wide(totals.counters.withheld, withheld);
    }
    storageBarrier();
  }
}
