// What the words of each layer hold.
import constants::MOST_FILL;

// Particles' volumes are summed as integers, with this many to a voxel.
const VOLUME_UNITS = 1048576.0;
// Depths are held in fixed point, up to this many voxels either way.
const DEEPEST = 16.0;
// The flag of a node inside the surface. The flags of walls are below it.
const INSIDE = 256u;

fn cut_flag(axis: u32, up: bool) -> u32 {
  return 1u << (2 * axis + u32(up));
}

// Of the walls: the flags in the low half, and the open share.
fn pack_wall(flags: u32, open: f32) -> u32 {
  return flags | pack2x16unorm(vec2f(0, open));
}

fn open_in(wall: u32) -> f32 {
  return unpack2x16unorm(wall).y;
}

// Of a blur: the fill in 18 bits and its weight in 14. They are held as roots, since small ones matter most.
const FILL_STEPS = vec2f(0x3ffff, 0x3fff);

fn pack_fill(fill: f32, weight: f32) -> u32 {
  let steps = vec2u(0.5 + FILL_STEPS * sqrt(saturate(vec2f(fill / MOST_FILL, weight))));
  return (steps.x << 14) | steps.y;
}

fn unpack_fill(word: u32) -> vec2f {
  let shares = vec2f(vec2u(word >> 14, word & 0x3fff)) * (1 / FILL_STEPS);
  return vec2f(MOST_FILL, 1) * shares * shares;
}

// Of the level and the field: a depth, over nine bits of something else.
fn pack_depth(depth: f32, low: u32) -> u32 {
  return (bitcast<u32>(i32(round(clamp(depth / DEEPEST, -0.99, 0.99) * 0x400000))) << 9) | low;
}

fn depth_in(word: u32) -> f32 {
  return f32(bitcast<i32>(word) >> 9) * (DEEPEST / 0x400000);
}

fn low_in(word: u32) -> u32 {
  return word & 511;
}
