// Each particle moves with the velocity field of its key: its fragment, and the side of a thin wall that it lies on.
// A block is listed once for each key that covers it. Those siblings are linked in descending order of key.
import constants::{CRACKING_MATERIALS, FIRM_MATERIALS, FRICTION_BITS, FRICTION_STEPS, NODE_LAYERS, NONE, SIDE_BITS};
import package::mpm::bindings::blocks;
import package::mpm::grid::blocks::first_node;

fn side_of(key: u32) -> u32 {
  return key % (1u << SIDE_BITS);
}

fn fragment_in(block: u32) -> u32 {
  return blocks.items[block].field_key >> SIDE_BITS;
}

fn friction_of(fragment: u32) -> f32 {
  return f32(fragment % (1u << FRICTION_BITS)) / FRICTION_STEPS;
}

fn is_firm(material: u32) -> bool {
  return ((FIRM_MATERIALS[material / 32] >> (material % 32)) & 1) != 0;
}

fn cracks(material: u32) -> bool {
  return ((CRACKING_MATERIALS[material / 32] >> (material % 32)) & 1) != 0;
}

fn first_sibling(block: u32) -> u32 {
  return blocks.items[block].first_sibling;
}

fn next_sibling(block: u32) -> u32 {
  return blocks.items[block].next_sibling;
}

fn is_divided(block: u32) -> bool {
  return first_sibling(block) != block || next_sibling(block) != NONE;
}

// The last two layers of `nodes` serve only divided blocks. This has the smoothed fill's moment, and then that fill.
fn moments_at(block: u32, node: u32) -> u32 {
  return first_node(block, NODE_LAYERS - 2) + node;
}

// The masses of the solid and of the liquid, which side of a wall the field is on, and 1 if a pin holds it. `couple`
// adds its own bits to that.
fn coupling_at(block: u32, node: u32) -> u32 {
  return first_node(block, NODE_LAYERS - 1) + node;
}
