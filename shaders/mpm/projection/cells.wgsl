// What the stages of one incompressible step leave for each other. Velocity lives at nodes, and pressure at the centres
// of cells. The pressure is kept as an impulse, p Δt / Δx, whose difference over density is a change of velocity.
// A buffer has several layers of vectors for each block. A node is the lowest corner of the cell of its number.
import constants::{BLOCK_NODES, BLOCK_SIDE, BLUR, CELL_LAYERS, DIM, LEVEL_WORDS, NODE_LAYERS, NONE, WALL_LAYERS};
import package::mpm::bindings::nodes;
import package::mpm::grid::blocks::{CORNERS, corner_offset, neighbour_offset, node_in_block, place_in_block};
import package::mpm::projection::layout::{LevelBlock, Plan};

struct Levels {
  // The blocks of each level.
  counts: array<u32, LEVEL_WORDS>,
  items: array<LevelBlock>,
}

@group(0) @binding(60) var<uniform> plan: Plan;
@if(WRITES_LEVELS) @group(0) @binding(61) var<storage, read_write> levels: Levels;
@else @group(0) @binding(61) var<storage, read> levels: Levels;
@group(0) @binding(62) var<storage, read_write> cells: array<vec4f>;
@group(0) @binding(63) var<storage, read_write> walls: array<vec4f>;

// Layers of `nodes`: the velocity and the fill; and for G2P, the shift in cells and the pressure in pascals.
const VELOCITY = 0u;
const MOVE = 1u;

// Layers of `cells`. At the node: density, viscosity, the pressure that particles remember, and the open share.
const NODE_VALUES = 0u;
// The weight w of the low face along each axis, and what moving colliders push in.
const FACES = 1u;
// For each axis the product over pieces of their `Faces.mean`, and a bit for each corner that lies beyond a thin part of
// any collider. From the ninth bit on, the same for walls that divide the grid.
const MEAN_WEIGHTS = 2u;
// The liquid's fraction φ, the density, the pressure's impulse, and the open share.
const CENTER = 3u;
// w / (ρ θ) of each low face that touches liquid, and the cell's kind.
const CONDUCTANCES = 4u;
// At the node, and only in a viscoplastic scene.
const YIELD_STRESS = CELL_LAYERS - 1;

// Layers of `walls`. The velocity of the stick collider nearest to the node, and its distance.
const WALL = 0u;
// The momentum that viscosity gives that collider, and the cell's μ Δt / Δx²; after that solve, the node's coupling to walls.
const VISCOUS = 1u;
// From here, one for each free body: its part of the change of weights across the cell, and one more than its number.
const BODIES = 2u;

const AXES = vec3i(1, 1, DIM - 2);

fn unit(axis: u32) -> vec3i {
  return vec3i(vec3u(axis) == vec3u(0, 1, 2));
}

// Faces are numbered low and then high, for each axis in turn.
fn face_offset(face: u32) -> vec3i {
  return (2 * i32(face % 2) - 1) * unit(face / 2);
}

fn around_offset(index: u32) -> vec3i {
  return vec3i(neighbour_offset(index)) - AXES;
}

// The corners of a low face, by their number from 0 to half of `CORNERS`.
fn face_corner(axis: u32, index: u32) -> vec3i {
  let below = (1u << axis) - 1;
  return vec3i(corner_offset((index & below) | ((index & ~below) << 1)));
}

fn first_block(level: u32) -> u32 {
  return plan.firsts[level / 4][level % 4];
}

// NONE if its block is not there. No axis of `offset` is longer than a block.
fn cell_at(cell: u32, offset: vec3i) -> u32 {
  let place = vec3u(vec3i(node_in_block(cell % BLOCK_NODES) + BLOCK_SIDE) + offset);
  let block = levels.items[cell / BLOCK_NODES].neighbours[dot(place / BLOCK_SIDE, vec3u(1, 3, 9 * (DIM - 2)))];
  return select(block * BLOCK_NODES + place_in_block(place), NONE, block == NONE);
}

fn entry(cell: u32, layer: u32, layers: u32) -> u32 {
  return (cell / BLOCK_NODES * layers + layer) * BLOCK_NODES + cell % BLOCK_NODES;
}

fn node_entry(node: u32, layer: u32) -> u32 {
  return entry(node, layer, NODE_LAYERS);
}

fn cell_entry(cell: u32, layer: u32) -> u32 {
  return entry(cell, layer, CELL_LAYERS);
}

fn wall_entry(cell: u32, layer: u32) -> u32 {
  return entry(cell, layer, WALL_LAYERS);
}

// Where there is no block, there is open air.
fn velocity_at(node: u32) -> vec4f {
  return select(nodes[node_entry(select(node, 0, node == NONE), VELOCITY)], vec4f(0), node == NONE);
}

fn cell_layer(cell: u32, layer: u32) -> vec4f {
  let open = vec4f(0, 0, 0, f32(layer == NODE_VALUES || layer == CENTER));
  return select(cells[cell_entry(select(cell, 0, cell == NONE), layer)], open, cell == NONE);
}

fn wall_layer(cell: u32, layer: u32) -> vec4f {
  let far = vec4f(0, 0, 0, select(0, BLUR, layer == WALL));
  return select(walls[wall_entry(select(cell, 0, cell == NONE), layer)], far, cell == NONE);
}

// Whether the cell's block or a neighbour has a cell of liquid. Most blocks of a splash do not, and have nothing to solve.
fn is_beside_liquid(cell: u32) -> bool {
  return levels.items[cell / BLOCK_NODES].beside_liquid != 0;
}

// Whether a wall divides a cell from one of its corners.
fn divides(cell: u32, corner: u32) -> bool {
  @if(THIN_WALLS) { return (u32(cell_layer(cell, MEAN_WEIGHTS).w) & (0x100u << corner)) != 0; }
  @else { return false; }
}

fn around_bit(offset: vec3i) -> u32 {
  return 1u << u32(dot(offset + AXES, vec3i(1, 3, 9)));
}

// The `around_bit` of each neighbour that is on a node's own side of the walls. Some cell then has both.
fn joined(node: u32) -> u32 {
  @if(THIN_WALLS)
  if node != NONE && levels.items[node / BLOCK_NODES].beside_collider != 0 {
    var bits = 0u;
    for (var own = 0u; own < CORNERS; own++) {
      let offset = -vec3i(corner_offset(own));
      let seen = ~(u32(cell_layer(cell_at(node, offset), MEAN_WEIGHTS).w) >> 8);
      for (var corner = 0u; corner < CORNERS; corner++) {
        bits |= ((seen >> own) & (seen >> corner) & 1) * around_bit(offset + vec3i(corner_offset(corner)));
      }
    }
    return bits;
  }
  return 0xffffffffu;
}

// Whether a stick collider reaches one of a cell's corners.
fn sticks(cell: u32) -> bool {
  var nearest = f32(BLUR);
  for (var corner = 0u; corner < CORNERS * plan.has_walls; corner++) {
    nearest = min(nearest, wall_layer(cell_at(cell, vec3i(corner_offset(corner))), WALL).w);
  }
  return nearest < BLUR;
}
