// What neighbours learn of each other through the nodes: the particles' volume, each number that diffuses, and the volume of
// each material that a reaction waits to touch. They are summed as integers, so the order of threads does not matter.
import constants::{
  ATTRIBUTES, BLOCK_NODES, BLOCK_SIDE, CHANNELS, CHANNEL_SOURCES, WEIGHT_UNITS
};
import package::mpm::bindings::tiles;
import package::mpm::columns::particle_word;
import package::mpm::grid::blocks::{corner_of, place_in_block};
import package::mpm::multifield::keys::first_sibling;
import package::mpm::stencil::Stencil;

@if(READS_CHANNELS) alias Word = u32;
@else alias Word = atomic<u32>;

struct Channels {
  // For each channel, the greatest of its numbers and of their negatives, in an order that integers keep. They are found in
  // the first half, and copied to the second so that the first can be cleared while they are used.
  extremes: array<Word, 4 * CHANNELS>,
  sums: array<Word>,
}

@group(0) @binding(23) var<storage, read_write> channels: Channels;

// Which of a particle's numbers, for the channels from 1 to DIFFUSING; and which material, for those after.
fn source_of(channel: u32) -> u32 {
  return CHANNEL_SOURCES[channel];
}

fn number_in(channel: u32, row: u32) -> f32 {
  return bitcast<f32>(particle_word(ATTRIBUTES + source_of(channel), row));
}

fn to_ordered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

// The least of a channel's numbers, and how far the greatest is from that.
fn range_of(greatest: u32, least: u32) -> vec2f {
  let words = vec2u(greatest, least);
  let ends = bitcast<vec2f>(select(~words, words & vec2u(0x7fffffffu), words >= vec2u(0x80000000u)));
  return vec2f(-ends.y, max(ends.x + ends.y, 1e-30));
}

fn tile_node(index: u32) -> vec3u {
  const SIDE = 2 * BLOCK_SIDE;
  return vec3u(index % SIDE, index / SIDE % SIDE, index / (SIDE * SIDE));
}

fn sum_at(tile: u32, node: vec3u, channel: u32) -> u32 {
  // All velocity fields of a block share the first one's nodes.
  @if(MULTIFIELD) let block = first_sibling(tiles.items[tile].blocks[corner_of(node)]);
  @else let block = tiles.items[tile].blocks[corner_of(node)];
  return (block * CHANNELS + channel) * BLOCK_NODES + place_in_block(node);
}

// Rounded to an integer, so that the transfers to the grid and back use the very same weights.
fn weight_at(stencil: Stencil, step: vec3u) -> f32 {
  let w = stencil.weights;
  let along = select(select(w[2], w[1], step == vec3u(1)), w[0], step == vec3u(0));
  return round(WEIGHT_UNITS * along.x * along.y * along.z);
}
