// What a particle keeps only so that it can be read: its plastic strain and its displacement. Neither acts on the motion.
import constants::{DISPLACEMENTS, PLASTIC_STRAINS};
import package::materials::state::plastic_flow;
import package::mpm::particles::{load_float, load_vector, store_vector, store_word};

// Read with the rest of the state. Read only once a particle has yielded, it would wait for memory alone.
fn load_plastic_strain(row: u32) -> f32 {
  return load_float(PLASTIC_STRAINS, row);
}

// Adds the flow of the last update. Within a binning interval, only a particle that has yielded is written.
fn trace_flow(strain: f32, destination: u32) {
  @if(G2P) let flow = plastic_flow;
  @else let flow = 0.0;
  plastic_flow = 0;
  @if(!READS_PARTICLES && !WRITES_PARTICLES)
  if flow == 0 {
    return;
  }
  store_word(PLASTIC_STRAINS, destination, bitcast<u32>(strain + flow));
}

// `step` is in cells.
fn trace_step(source: u32, destination: u32, step: vec3f) {
  store_vector(DISPLACEMENTS, destination, load_vector(DISPLACEMENTS, source) + step);
}
