import constants::{DEFORMATION, DIM, GRADIENT, HISTORY, HISTORY_WORDS, POSITION, VELOCITY};
import package::grid::blocks::{CELL, MIDDLE_CELL};
import package::grid::columns::{home_word, set_home_word, set_sorted_word, sorted_word};
import package::materials::state::State;
import package::math::basics::IDENTITY;

// Inside the kernels a particle is 3D. In 2D the parts that plane strain leaves at zero are not stored.

struct Motion {
  velocity: vec3f,
  gradient: mat3x3f,
}

fn load_word(column: u32, row: u32) -> u32 {
  @if(READS_HOME) { return home_word(column, row); }
  @else { return sorted_word(column, row); }
}

fn store_word(column: u32, row: u32, word: u32) {
  @if(WRITES_HOME) { set_home_word(column, row, word); }
  @else { set_sorted_word(column, row, word); }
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
  return load_words(POSITION, row, MIDDLE_CELL * CELL);
}

// The deformation is stored less the identity, so that a new particle is all zeros.
fn load_state(row: u32, deforms: bool) -> State {
  var state = State(IDENTITY, vec4f(0));
  for (var word = 0u; word < HISTORY_WORDS; word++) {
    state.history[word] = load_float(HISTORY + word, row);
  }
  @if(DEFORMATION_KEPT)
  if deforms {
    state.deformation[0] += load_vector(DEFORMATION, row);
    state.deformation[1] += load_vector(DEFORMATION + DIM, row);
    if DIM == 3 {
      state.deformation[2] += load_vector(DEFORMATION + 2 * DIM, row);
    } else {
      state.deformation[2].z += load_float(DEFORMATION + 2 * DIM, row);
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
    let stored = state.deformation - IDENTITY;
    store_vector(DEFORMATION, row, stored[0]);
    store_vector(DEFORMATION + DIM, row, stored[1]);
    if DIM == 3 {
      store_vector(DEFORMATION + 2 * DIM, row, stored[2]);
    } else {
      store_word(DEFORMATION + 2 * DIM, row, bitcast<u32>(stored[2].z));
    }
  }
}

fn home_vector(column: u32, row: u32) -> vec3f {
  var words = vec3u(home_word(column, row), home_word(column + 1, row), 0);
  if DIM == 3 {
    words.z = home_word(column + 2, row);
  }
  return bitcast<vec3f>(words);
}

// Motion is kept only at home: during a run it comes from the grid.
fn load_motion(row: u32) -> Motion {
  var motion = Motion(home_vector(VELOCITY, row), mat3x3f());
  for (var axis = 0u; axis < DIM; axis++) {
    motion.gradient[axis] = home_vector(GRADIENT + DIM * axis, row);
  }
  return motion;
}

fn store_motion(row: u32, motion: Motion) {
  store_vector(VELOCITY, row, motion.velocity);
  for (var axis = 0u; axis < DIM; axis++) {
    store_vector(GRADIENT + DIM * axis, row, motion.gradient[axis]);
  }
}
