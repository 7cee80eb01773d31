import constants::{ID, MATERIAL, ORDER};
import package::grid::blocks::from_middle;
import package::grid::columns::{home_position, home_word, sorted_word};
import package::solver::bindings::frame;
import package::solver::particle::load_motion;

// What users' own dispatches see, in SI units. docs/embedding.md describes it.

struct Particle {
  position: vec3f,
  velocity: vec3f,
  id: u32,
  material: u32,
  removed: bool,
}

struct Node {
  position: vec3f,
  velocity: vec3f,
  fill: f32,
}

struct Block {
  first: u32,
  count: u32,
}

struct Moment {
  time: f32,
  dt: f32,
}

fn to_metres(cells: vec3f) -> vec3f {
  return frame.origin + frame.cell_size * cells;
}

fn particle_in_row(row: u32) -> Particle {
  let position = to_metres(from_middle(home_position(row)));
  return Particle(position, load_motion(row).velocity, home_word(ID, row), home_word(MATERIAL, row), false);
}

fn particle_at(index: u32) -> Particle {
  return particle_in_row(sorted_word(ORDER, index));
}
