// G2P2G (Wang et al. 2020): one particle's substep. G2P, the material's update of F and τ, collider contact,
// advection, and its contribution to the next P2G. The switches G2P and P2G turn off either end.
import constants::{
  AFFINE, CELL, DIM, FILM_VOLUME, FRAGMENTS, FRICTION_SPRINGS, HISTORY, IDS, MATERIALS, ORDER, POSITIONS, REST, RETIRED, SLEEP_STIFFNESS,
  VELOCITIES
};
import package::materials::dispatch::update_material;
import package::mpm::average::{change_volume, flip_residuals};
import package::mpm::bindings::{frame, materials, tiles, totals, world};
import package::mpm::colliders::contact::{Contact, MovingParticle, is_buried, is_pinched, resolve_contact};
import package::mpm::columns::binned_word;
import package::mpm::finite::is_finite;
import package::mpm::g2p::{advect, grid_to_particle, limit_speed};
import package::mpm::grid::blocks::{cells_from, in_reach, origin_of};
import package::mpm::open::periodic::wrap_position;
import package::mpm::p2g::{Contribution, q_matrix};
import package::mpm::multifield::keys::cracks;
import package::mpm::particles::{
  Motion, always_flows, keeps_deformation, load_motion, load_position, load_state, load_vector, load_word, store_motion,
  store_state, store_vector, store_word, store_words
};
import package::mpm::sleep::rest::{DISTURBED_TILE, is_calm, rested};
import package::mpm::stencil::place_stencil;
import package::mpm::tiles::partition::NEAR_COLLIDERS;
import package::mpm::tiles::work_items::Lane;
import package::mpm::traces::{load_plastic_strain, trace_flow, trace_step};
import package::mpm::volume::{collider_share, corrected_history, gaps_in};

// Read a round ahead of the rest of a particle, so that the wait for memory overlaps with work.
struct Entry {
  position: vec3u,
  order: u32,
}

fn entry_at(lane: Lane, index: u32) -> Entry {
  if index >= lane.count {
    return Entry();
  }
  let row = tiles.items[lane.tile].first + index;
  let order = binned_word(ORDER, row);
  @if(READS_PARTICLES) let source = order & ~NEAR_COLLIDERS;
  @else let source = row;
  return Entry(load_position(source), order);
}

// Registers limit how many workgroups run at once. To use few, contact comes last, when the fewest values are live, and
// the tile's fields are read again for each particle.
fn g2p2g(tile: u32, batched: bool, index: u32, entry: Entry) -> Contribution {
  let row = tiles.items[tile].first + index;
  @if(SLEEP && WRITES_PARTICLES) let destination = select(row, entry.order & ~NEAR_COLLIDERS, tiles.head.in_place != 0);
  @else let destination = row;
  let start = entry.position;
  if start.x == RETIRED {
    @if(WRITES_PARTICLES) { store_word(POSITIONS, destination, RETIRED); }
    return Contribution();
  }
  let origin = origin_of(tiles.items[tile].key);
  let material = materials[tiles.items[tile].material];
  let deforms = material.deforms != 0;
  let particle_row = entry.order & ~NEAR_COLLIDERS;
  let near_colliders = entry.order >= NEAR_COLLIDERS;
  @if(READS_PARTICLES) let source = particle_row;
  @else let source = row;
  var state = load_state(source, keeps_deformation(material));
  @if(PLASTIC_STRAINS_KEPT && (G2P || READS_PARTICLES)) let plastic_strain = load_plastic_strain(source);
  var friction_spring = vec3f(0);
  if near_colliders {
    friction_spring = load_vector(FRICTION_SPRINGS, source);
  }
  @if(READS_PARTICLES && AVERAGING)
  if material.pressure_share > 0 {
    change_volume(material, particle_row, &state);
  }
  @if(READS_PARTICLES) { store_state(destination, state, keeps_deformation(material)); }
  @if(READS_PARTICLES || WRITES_PARTICLES) { store_word(IDS, destination, load_word(IDS, source)); }
  @if(FRAGMENTS_KEPT && (READS_PARTICLES || WRITES_PARTICLES)) {
    store_word(FRAGMENTS, destination, load_word(FRAGMENTS, source));
  }
  @if(SLEEP && READS_PARTICLES) { store_word(REST, row, load_word(REST, source)); }

  @if(G2P) let dt = frame.dt;
  @else let dt = 0.0;
  let travel = dt / frame.cell_size;
  let local = cells_from(origin, start);
  @if(G2P) let interpolated = grid_to_particle(tile, batched, place_stencil(start - origin * CELL), frame.cell_size);
  @if(G2P) let motion = Motion(limit_speed(interpolated.motion.velocity), interpolated.motion.affine);
  @else let motion = load_motion(particle_row);

  let in_bulk = always_flows(material) && state.history.x < FILM_VOLUME;
  let stress = update_material(material, &state, motion.affine, dt);
  @if(PLASTIC_STRAINS_KEPT && (G2P || READS_PARTICLES)) { trace_flow(plastic_strain, destination); }
  if !is_finite(dot(motion.velocity + stress * vec3f(1), vec3f(1))) {
    atomicAdd(&totals.counters.non_finite, 1);
    store_word(POSITIONS, destination, RETIRED);
    return Contribution();
  }
  @if(G2P) { store_state(destination, state, keeps_deformation(material)); }

  // The particle moves and strains with the grid, and carries its residuals on top of that.
  @if(G2P && FLIP) let residuals = flip_residuals(material, particle_row);
  @else let residuals = mat4x3f();
  let finer = mat3x3f(residuals[0], residuals[1], residuals[2]);
  @if(WRITES_PARTICLES) var velocity = motion.velocity + material.flip_share * residuals[3];
  @if(WRITES_PARTICLES) {
    store_motion(destination, Motion(velocity, motion.affine + material.flip_share / frame.cell_size * finer));
  }

  @if(FLIP) let q = q_matrix(motion.affine, stress, material.density) + finer;
  @else let q = q_matrix(motion.affine, stress, material.density);
  var contact = Contact(travel * motion.velocity, friction_spring, residuals[3], q, vec4f(0));
  if near_colliders {
    let particle = MovingParticle(
      tile, origin, local, motion.velocity, travel, material.density, material.diffusivity, always_flows(material), in_bulk,
      material.yield_stress > 0
    );
    resolve_contact(&contact, particle);
    @if(READS_PARTICLES) { store_vector(FRICTION_SPRINGS, destination, select(friction_spring, contact.friction_spring, is_buried(contact.friction_spring))); }
    @if(G2P && P2G)
    if any(contact.friction_spring != friction_spring) {
      store_vector(FRICTION_SPRINGS, destination, contact.friction_spring);
    }
  }
  var position = start;
  @if(G2P) { position = advect(start, contact.step, travel); }
  // The interval's end less its start.
  @if(DISPLACEMENTS_KEPT && READS_PARTICLES) { trace_step(source, destination, -local); }
  @if(DISPLACEMENTS_KEPT && WRITES_PARTICLES) { trace_step(source, destination, cells_from(origin, position)); }

  @if(WRITES_PARTICLES) {
    store_vector(FRICTION_SPRINGS, destination, contact.friction_spring);
    store_word(MATERIALS, destination, tiles.items[tile].material);
    // FLIP would wind up the C of a film between two colliders, until it burst out as spray.
    @if(FLIP)
    if !deforms && is_pinched(contact.sides) {
      for (var axis = 0u; axis < DIM; axis++) {
        store_vector(AFFINE + DIM * axis, destination, vec3f(0));
      }
    }
    var calm = false;
    @if(SLEEP) {
      var rest = load_word(REST, row);
      calm = is_calm(rest);
      if (tiles.items[tile].near_moves & DISTURBED_TILE) == 0 {
        rest = rested(rest, position, &velocity, material);
        store_vector(VELOCITIES, destination, velocity);
      } else {
        rest = 0;
      }
      store_word(REST, destination, rest);
      store_word(SLEEP_STIFFNESS, destination, 0);
    }
    @if(CRACKS) let broken = cracks(tiles.items[tile].material) && state.history.y >= 1;
    @else let broken = false;
    // It would keep a liquid at rest astir.
    if (material.relaxation > 0 || broken) && !calm {
      let colliders = collider_share(tile, origin, cells_from(origin, position));
      let fill = vec4f(interpolated.fill_gradient, interpolated.fill) + colliders;
      let time = f32(world.clock.interval_substeps) * dt;
      if broken {
        store_word(HISTORY + 2, destination, bitcast<u32>(gaps_in(fill)));
      } else {
        store_word(HISTORY, destination, bitcast<u32>(corrected_history(material, state, motion.affine, fill, time)));
      }
    }
    @if(PERIODIC) { position = wrap_position(position); }
    if !in_reach(position) {
      atomicAdd(&totals.counters.escaped, 1);
      position.x = RETIRED;
    }
  }
  @if(G2P || READS_PARTICLES) { store_words(POSITIONS, destination, position); }
  if DIM == 2 {
    contact.q[2] = vec3f(0);
  }
  return Contribution(true, position - origin * CELL, motion.velocity, contact.push, contact.q);
}
