// What one dispatch is for: a level of the multigrid, or an iteration of a solve.
struct Plan {
  index: u32,
  levels: u32,
  // 1 if the scene needs the layers of stick colliders and viscosity, and 1 if it needs those of free bodies.
  has_walls: u32,
  has_bodies: u32,
  // 1 if a step solves for viscosity.
  viscous: u32,
  // Where each level's blocks begin in the list, and then where the last one's room ends.
  firsts: array<vec4u, 3>,
}

// A block of any level. Those of the finest have the numbers of the grid's own. A link to no block is all ones.
struct LevelBlock {
  key: u32,
  level: u32,
  parent: u32,
  // 1 if the present solve has an unknown in it.
  wet: u32,
  // On the finest level: 1 if it or a neighbour has a cell of liquid, and 1 if a collider is near.
  beside_liquid: u32,
  beside_collider: u32,
  neighbours: array<u32, 27>,
  children: array<u32, 8>,
}

// The scalars of conjugate gradients, for each number of a vector.
struct Progress {
  alpha: vec4f,
  beta: vec4f,
  // Zero if the directions are to start afresh.
  gamma: vec4f,
  // What the last iteration took off the error's energy, and the energy of the solution.
  gain: f32,
  energy: f32,
  mass: f32,
  // 1 if no more iterations are needed, and 1 once the last has also been added to the solution.
  converged: u32,
  finished: u32,
  // 1 if the first guess must be cleared from the blocks that have no unknown.
  clears: u32,
}
