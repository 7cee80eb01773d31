// How long a particle has been at rest. One word holds an anchor and the ticks for which the particle has stayed near
// that. After eight it is calm, and takes a new anchor. It keeps that through sleep, so that slow pushes add up.
import constants::{ANCHOR_BITS, ANCHOR_STEPS, ASLEEP, CALM, CELL, CLOCK_PERIOD, TICK_SHIFT};
import package::math::basics::largest;
import package::mpm::bindings::{frame, world};
import package::mpm::layout::Material;

// In a tile's `near_moves`: its particles' time at rest starts again.
const DISTURBED_TILE = 2u;
// In a sleeping tile's `near_moves`: its block has a particle that is not yet marked as asleep.
const FALLING_ASLEEP = 4u;

const ANCHOR_SHIFTS = ANCHOR_BITS * vec3u(0, 1, 2);
const UNUSED_BITS = vec3u(32 - ANCHOR_BITS);

fn is_calm(rest: u32) -> bool {
  return rest >= CALM;
}

// Gives the particle's new word at the end of a binning interval, and damps its velocity.
fn rested(rest: u32, position: vec3u, velocity: ptr<function, vec3f>, material: Material) -> u32 {
  let time = f32(world.clock.interval_substeps) * frame.dt;
  let steps = position / (CELL / ANCHOR_STEPS);
  let here = dot(steps % (1u << ANCHOR_BITS), vec3u(1) << ANCHOR_SHIFTS);
  let wrapped = bitcast<vec3i>((steps - (vec3u(rest) >> ANCHOR_SHIFTS)) << UNUSED_BITS) >> UNUSED_BITS;
  let offset = vec3f(wrapped) / f32(ANCHOR_STEPS);
  if max(largest(abs(offset)), length(*velocity) * time / frame.cell_size) > material.rest_radius {
    return here;
  }
  if dot(offset, *velocity) < 0 {
    *velocity *= exp(-material.rest_damping * time);
  }
  if is_calm(rest) && material.drifts == 0 {
    return rest % ASLEEP;
  }
  let now = f32(world.clock.time.x % u32(CLOCK_PERIOD)) + f32(world.clock.time.y) * 0x1p-32f;
  let ticked = floor(now / material.rest_tick) != floor((now - time) / material.rest_tick);
  let next = rest % CALM + (u32(ticked) << TICK_SHIFT);
  return select(next + (rest & CALM), CALM + here, next >= CALM);
}
