// G2P (Jiang et al. 2015). Each particle takes its v and C from the nodes, and likewise the pressure and its gradient.
// It moves by Δt v, and by the shift that corrects the volume. In short steps it keeps FLIP's residuals on top of that.
// The particles are written back in block order.
import constants::{
  AVERAGING_THREADS, CELL, DECLUMPING, IDS, LARGEST_CROWDING, LARGEST_SHIFT, MATERIALS, ORDER, POSITIONS, REST, RETIRED,
  SLEEP_STIFFNESS
};
import package::materials::state::State;
import package::math::basics::IDENTITY;
import package::mpm::average::flip_residuals;
import package::mpm::averaging::interpolate::{CORE_LAYERS, core_nodes, interpolate};
import package::mpm::averaging::sums::{CORE_NODES, CORE_START, core_node};
import package::mpm::bindings::{frame, materials, nodes, tiles, totals};
import package::mpm::columns::binned_word;
import package::mpm::finite::is_finite;
import package::mpm::g2p::limit_speed;
import package::mpm::grid::blocks::{cells_from, corner_of, first_node, in_reach, origin_of, place_in_block};
import package::mpm::open::periodic::wrap_position;
import package::mpm::particles::{Motion, load_position, load_word, store_motion, store_state, store_word, store_words};
import package::mpm::projection::advection::advect;
import package::mpm::projection::cells::{MOVE, VELOCITY};
import package::mpm::projection::eddies::mix_eddies;
import package::mpm::projection::one_sided::fit_own_nodes;
import package::mpm::projection::sides::{BEYOND, NEAR_WALL, STICKY};
import package::mpm::projection::stresses::strain_particle;
import package::mpm::sleep::carry::carry_back;
import package::mpm::sleep::rest::{DISTURBED_TILE, is_calm, rested};
import package::mpm::stencil::place_stencil;
import package::mpm::traces::trace_step;

fn grid_to_particle(tile: u32, row: u32) {
  let start = load_position(row);
  if start.x == RETIRED {
    store_word(POSITIONS, row, RETIRED);
    return;
  }
  let origin = origin_of(tiles.items[tile].key);
  let stencil = place_stencil(start - origin * CELL);
  var flow = interpolate(stencil, VELOCITY);
  var moves = interpolate(stencil, MOVE);
  @if(THIN_WALLS) let side = binned_word(BEYOND, row);
  @else let side = 0u;
  @if(THIN_WALLS)
  if (side & ~NEAR_WALL) != 0 {
    let fit = fit_own_nodes(stencil, origin, side, binned_word(STICKY, row), materials[tiles.items[tile].material].density);
    flow = fit.flow;
    moves = fit.moves;
  }
  store_word(IDS, row, load_word(IDS, row));
  store_word(MATERIALS, row, tiles.items[tile].material);
  store_state(row, State(IDENTITY, vec4f(moves[3].w, moves[0].w, moves[1].w, moves[2].w)), false);
  var velocity = limit_speed(flow[3].xyz);
  let material = &materials[tiles.items[tile].material];
  // The shift follows time too. In full in each short step, it would stir the particles, and FLIP would keep that.
  var shifted = 1 - (*material).flip_share;
  // It would also keep a liquid at rest astir.
  @if(SLEEP) { shifted *= f32(!is_calm(load_word(REST, row))); }
  let shift = moves[3].xyz - DECLUMPING * vec3f(flow[0].w, flow[1].w, flow[2].w);
  // A liquid's second parameter is `mixing`.
  var affine = mix_eddies((1 / frame.cell_size) * mat3x3f(flow[0].xyz, flow[1].xyz, flow[2].xyz), (*material).parameters[0].y, frame.dt);
  @if(VISCOPLASTIC) { shifted *= strain_particle(tiles.items[tile].material, row, affine); }
  let step = frame.dt / frame.cell_size * velocity + shifted * clamp(shift, vec3f(-LARGEST_SHIFT), vec3f(LARGEST_SHIFT));
  // The average takes in both sides of a wall.
  @if(FLIP)
  if (*material).flip_share > 0 && side == 0 {
    let kept = (*material).flip_share * flip_residuals(*material, binned_word(ORDER, row));
    velocity += kept[3];
    affine += (1 / frame.cell_size) * mat3x3f(kept[0], kept[1], kept[2]);
  }
  var position = vec3u(RETIRED);
  if is_finite(dot(velocity + moves[3].xyz, vec3f(1))) {
    position = start + bitcast<vec3u>(vec3i(round(f32(CELL) * advect(tile, origin, cells_from(origin, start), step, &velocity))));
    @if(DISPLACEMENTS_KEPT) { trace_step(row, row, vec3f(bitcast<vec3i>(position - start)) / f32(CELL)); }
    @if(PERIODIC) { position = wrap_position(position); }
    if !in_reach(position) {
      atomicAdd(&totals.counters.escaped, 1);
      position.x = RETIRED;
    }
  } else {
    atomicAdd(&totals.counters.non_finite, 1);
  }
  @if(SLEEP) {
    let rest = rested(load_word(REST, row), position, &velocity, *material);
    store_word(REST, row, select(0, rest, (tiles.items[tile].near_moves & DISTURBED_TILE) == 0));
    store_word(SLEEP_STIFFNESS, row, 0);
  }
  store_motion(row, Motion(velocity, affine));
  store_words(POSITIONS, row, position);
}

@compute @workgroup_size(AVERAGING_THREADS)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  @if(SLEEP) { carry_back(group.x, groups.x, thread, AVERAGING_THREADS); }
  for (var tile = group.x; tile < tiles.head.count; tile += groups.x) {
    for (var index = thread; index < CORE_LAYERS * CORE_NODES; index += AVERAGING_THREADS) {
      let node = CORE_START + core_node(index % CORE_NODES);
      core_nodes[index] = nodes[first_node(tiles.items[tile].blocks[corner_of(node)], index / CORE_NODES) + place_in_block(node)];
      if index < CORE_NODES {
        // Of the fill, only the crowding is needed.
        core_nodes[index].w = clamp(core_nodes[index].w - 1, 0, LARGEST_CROWDING);
      }
    }
    workgroupBarrier();
    for (var index = thread; index < tiles.items[tile].count; index += AVERAGING_THREADS) {
      grid_to_particle(tile, tiles.items[tile].first + index);
    }
    workgroupBarrier();
  }
}
