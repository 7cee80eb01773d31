import constants::{
  AFFINE, BURIED, CELL, DEFORMATIONS, DIM, DISPLACEMENTS, FRICTION_SPRINGS, HISTORY, HISTORY_WORDS, IDS, MATERIALS,
  MIDDLE_CELL, ORDER, POSITIONS, VELOCITIES
};
import package::materials::state::State;
import package::math::basics::IDENTITY;
import package::math::lanes::{with_column, with_lane_4f};
import package::mpm::columns::{binned_word, particle_word, set_binned_word, set_particle_word};
import package::mpm::layout::Material;

// Inside the kernels a particle is 3D. In 2D the entries that plane strain leaves at zero are not stored.

struct Motion {
  velocity: vec3f,
  // The APIC matrix C, which also serves as the velocity gradient.
  affine: mat3x3f,
}

fn load_word(column: u32, row: u32) -> u32 {
  @if(READS_PARTICLES) { return particle_word(column, row); }
  @else { return binned_word(column, row); }
}

fn store_word(column: u32, row: u32, word: u32) {
  @if(WRITES_PARTICLES) { set_particle_word(column, row, word); }
  @else { set_binned_word(column, row, word); }
}

fn load_float(column: u32, row: u32) -> f32 {
  return bitcast<f32>(load_word(column, row));
}

fn load_words(column: u32, row: u32, z: u32) -> vec3u {
  var words = vec3u(load_word(column, row), load_word(column + 1, row), z);
  if DIM == 3 {
    words.z = load_word(column + 2, row);
  }
  return words;
}

fn store_words(column: u32, row: u32, words: vec3u) {
  store_word(column, row, words.x);
  store_word(column + 1, row, words.y);
  if DIM == 3 {
    store_word(column + 2, row, words.z);
  }
}

fn load_vector(column: u32, row: u32) -> vec3f {
  return bitcast<vec3f>(load_words(column, row, 0));
}

fn store_vector(column: u32, row: u32, vector: vec3f) {
  store_words(column, row, bitcast<vec3u>(vector));
}

fn load_position(row: u32) -> vec3u {
  return load_words(POSITIONS, row, MIDDLE_CELL * CELL);
}

fn keeps_deformation(material: Material) -> bool {
  @if(VISCOPLASTIC) { return (material.deforms | material.remembers_shear) != 0; }
  @else { return material.deforms != 0; }
}

// Whether it can bear no shear stress at rest.
fn always_flows(material: Material) -> bool {
  @if(VISCOPLASTIC) { return material.deforms == 0 && material.yield_stress == 0; }
  @else { return material.deforms == 0; }
}

// The deformation is stored less the identity, so that a new particle is all zeros.
fn load_state(row: u32, deforms: bool) -> State {
  var state = State(IDENTITY, vec4f(0));
  for (var word = 0u; word < HISTORY_WORDS; word++) {
    state.history = with_lane_4f(state.history, word, load_float(HISTORY + word, row));
  }
  @if(DEFORMATION_KEPT)
  if deforms {
    state.deformation[0] += load_vector(DEFORMATIONS, row);
    state.deformation[1] += load_vector(DEFORMATIONS + DIM, row);
    if DIM == 3 {
      state.deformation[2] += load_vector(DEFORMATIONS + 2 * DIM, row);
    } else {
      state.deformation[2].z += load_float(DEFORMATIONS + 2 * DIM, row);
    }
  }
  return state;
}

fn store_state(row: u32, state: State, deforms: bool) {
  for (var word = 0u; word < HISTORY_WORDS; word++) {
    store_word(HISTORY + word, row, bitcast<u32>(state.history[word]));
  }
  @if(DEFORMATION_KEPT)
  if deforms {
    store_deformation(row, state.deformation);
  }
}

fn store_deformation(row: u32, deformation: mat3x3f) {
  let stored = deformation - IDENTITY;
  store_vector(DEFORMATIONS, row, stored[0]);
  store_vector(DEFORMATIONS + DIM, row, stored[1]);
  if DIM == 3 {
    store_vector(DEFORMATIONS + 2 * DIM, row, stored[2]);
  } else {
    store_word(DEFORMATIONS + 2 * DIM, row, bitcast<u32>(stored[2].z));
  }
}

fn particle_vector(column: u32, row: u32) -> vec3f {
  var words = vec3u(particle_word(column, row), particle_word(column + 1, row), 0);
  if DIM == 3 {
    words.z = particle_word(column + 2, row);
  }
  return bitcast<vec3f>(words);
}

// The binned particles have no motion: between binnings G2P supplies it.
fn load_motion(row: u32) -> Motion {
  var motion = Motion(particle_vector(VELOCITIES, row), mat3x3f());
  for (var axis = 0u; axis < DIM; axis++) {
    motion.affine = with_column(motion.affine, axis, particle_vector(AFFINE + DIM * axis, row));
  }
  return motion;
}

fn store_motion(row: u32, motion: Motion) {
  store_vector(VELOCITIES, row, motion.velocity);
  for (var axis = 0u; axis < DIM; axis++) {
    store_vector(AFFINE + DIM * axis, row, motion.affine[axis]);
  }
}

// An unstressed particle. It is marked as buried, since a collider may have moved over its place.
fn create_particle(row: u32, id: u32, material: u32, position: vec3u, motion: Motion) {
  store_words(POSITIONS, row, position);
  @if(!PROJECTION) { store_vector(FRICTION_SPRINGS, row, vec3f(BURIED, 0, 0)); }
  @if(DISPLACEMENTS_KEPT) { store_vector(DISPLACEMENTS, row, vec3f(0)); }
  store_word(IDS, row, id);
  store_word(MATERIALS, row, material);
  store_motion(row, motion);
  for (var column = u32(HISTORY); column < ORDER; column++) {
    store_word(column, row, 0);
  }
}
