import constants::ROUNDS;
import package::materials::hencky::{measure_strain, to_deformation, to_stress};

struct Item {
  f: mat3x3f,
  strain: mat3x3f,
  rebuilt: mat3x3f,
}

@group(0) @binding(0) var<storage, read_write> items: array<Item>;

// Each round goes to the strain and back, as a substep of plastic flow does.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&items) {
    let item = &items[thread.x];
    var f = (*item).f;
    for (var round = 0; round < ROUNDS; round++) {
      let strain = measure_strain(f);
      // With these moduli the stress is the strain.
      (*item).strain = to_stress(strain, 0.5, 1.0 / 3.0);
      f = to_deformation(strain);
    }
    (*item).rebuilt = f;
  }
}
