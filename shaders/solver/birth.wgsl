import constants::{GRIP, HISTORY, ID, MATERIAL, ORDER, POSITION};
import package::solver::contact::BURIED;
import package::solver::particle::{Motion, store_motion, store_vector, store_word, store_words};

// Writes an unstressed particle home. It counts as buried, since a wall may have moved in on its place.
fn create_particle(row: u32, id: u32, material: u32, position: vec3u, motion: Motion) {
  store_words(POSITION, row, position);
  store_vector(GRIP, row, vec3f(BURIED, 0, 0));
  store_word(ID, row, id);
  store_word(MATERIAL, row, material);
  store_motion(row, motion);
  for (var column = u32(HISTORY); column < ORDER; column++) {
    store_word(column, row, 0);
  }
}
