import constants::{IDS, MATERIALS, ORDER};
import package::mpm::bindings::frame;
import package::mpm::columns::{binned_word, particle_position, particle_word};
import package::mpm::grid::blocks::from_middle;
import package::mpm::particles::load_motion;
import package::user::attributes::{Attributes, load_attributes};

// What users' own dispatches see, in SI units. docs/embedding.md describes it.

@if(!HAS_ATTRIBUTES) struct Particle {
  position: vec3f,
  velocity: vec3f,
  id: u32,
  material: u32,
  removed: bool,
}

@if(HAS_ATTRIBUTES) struct Particle {
  position: vec3f,
  velocity: vec3f,
  id: u32,
  material: u32,
  removed: bool,
  attributes: Attributes,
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
  var particle = Particle();
  particle.position = to_metres(from_middle(particle_position(row)));
  particle.velocity = load_motion(row).velocity;
  particle.id = particle_word(IDS, row);
  particle.material = particle_word(MATERIALS, row);
  @if(HAS_ATTRIBUTES) { particle.attributes = load_attributes(row); }
  return particle;
}

fn particle_at(index: u32) -> Particle {
  return particle_in_row(binned_word(ORDER, index));
}
