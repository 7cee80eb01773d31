// Which reaction a particle undergoes in this binning interval: the first whose conditions hold, and whose time has come.
import constants::{
  BINNED_ATTRIBUTES, CELL, IDS, NEED_CONTACT, NONE, REACTION_COUNT, TOUCHING_FILL, TOUCH_RANGE, WEIGHT_UNITS
};
import package::math::basics::hash;
import package::mpm::bindings::{frame, pieces, tiles, world};
import package::mpm::colliders::geometry::{arm_to, near_count, near_piece, piece_surface_for};
import package::mpm::columns::{binned_word, particle_position, particle_word};
import package::mpm::exchange::channels::{channels, sum_at, weight_at};
import package::mpm::exchange::layout::Reaction;
import package::mpm::grid::blocks::{NEIGHBOURS, cells_from, neighbour_offset, origin_of};
import package::mpm::stencil::place_stencil;

@group(0) @binding(24) var<uniform> reactions: array<Reaction, REACTION_COUNT>;

@if(HAS_CHANNELS)
fn fill_of(tile: u32, position: vec3u, channel: u32) -> f32 {
  let stencil = place_stencil(position - origin_of(tiles.items[tile].key) * CELL);
  var sum = 0.0;
  for (var index = 0u; index < NEIGHBOURS; index++) {
    let step = neighbour_offset(index);
    sum += weight_at(stencil, step) * f32(channels.sums[sum_at(tile, stencil.node + step, channel)]);
  }
  return frame.particle_fill * sum / (WEIGHT_UNITS * WEIGHT_UNITS);
}

fn touches(tile: u32, position: vec3u, collider: u32) -> bool {
  let origin = origin_of(tiles.items[tile].key);
  var found = false;
  for (var index = 0u; index < near_count(tile) && !found; index++) {
    let piece = near_piece(tile, index);
    if pieces[piece].collider == collider {
      let arm = arm_to(collider, origin, cells_from(origin, position));
      found = piece_surface_for(piece, arm, NEED_CONTACT, TOUCH_RANGE).distance < TOUCH_RANGE;
    }
  }
  return found;
}

// 1 − exp(−x), which would be lost in rounding for a small x.
fn share_after(x: f32) -> f32 {
  return select(1 - exp(-min(x, 80)), x * (1 - x / 2), x < 1e-3);
}

// The material that the particle is to have, or NONE if it is to be removed.
fn outcome_of(tile: u32, row: u32, place: u32, time: f32) -> u32 {
  let material = tiles.items[tile].material;
  // The incompressible solver has already counted this step.
  @if(PROJECTION) let done = world.clock.substeps - 1;
  @else let done = world.clock.substeps;
  let seed = hash(hash(particle_word(IDS, row)) + done);
  for (var at = 0u; at < REACTION_COUNT; at++) {
    let reaction = reactions[at];
    if reaction.material != material || f32(hash(seed + at) >> 8) * 0x1p-24f >= share_after(reaction.rate * time) {
      continue;
    }
    var holds = true;
    if reaction.number != NONE {
      let value = bitcast<f32>(binned_word(BINNED_ATTRIBUTES + reaction.number, place));
      holds = value > reaction.above && value < reaction.below;
    }
    @if(HAS_CHANNELS)
    if holds && reaction.touched_channel != NONE {
      holds = fill_of(tile, particle_position(row), reaction.touched_channel) > TOUCHING_FILL;
    }
    @if(TOUCHES_COLLIDERS)
    if holds && reaction.touched_slot != NONE {
      holds = touches(tile, particle_position(row), reaction.touched_slot);
    }
    if holds {
      return reaction.becomes;
    }
  }
  return material;
}
