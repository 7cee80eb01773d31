import constants::DIM;
import package::grid::blocks::{BLOCK_SIDE, origin_of};
import package::math::basics::{conjugate, rotate};
import package::shapes::primitives::{Surface, primitive_surface};
import package::solver::bindings::{frame, parts, tiles, world};

const NEAR_CAPACITY = 32u;
// Cells from a wall within which a particle's neighbourhood holds a share of it.
const WALL_RANGE = 2.0;

// Where a tile's particles can be, from its first node: this far from this centre along each axis.
const TILE_AXES = vec3f(1, 1, DIM - 2);
const TILE_CENTER = (f32(BLOCK_SIDE) - 0.5) * TILE_AXES;
const TILE_HALF = (f32(BLOCK_SIDE) - 0.5) * TILE_AXES;

fn near_count(tile: u32) -> u32 {
  return tiles.items[tile].near_count;
}

fn near_part(tile: u32, index: u32) -> u32 {
  if tiles.items[tile].near_count > NEAR_CAPACITY {
    return index;
  }
  return tiles.items[tile].near[index];
}

// From a wall's centre to a point that lies `local` cells from the node `origin`.
fn arm_to(wall: u32, origin: vec3u, local: vec3f) -> vec3f {
  return (vec3f(origin) - world.walls[wall].whole) + (local - world.walls[wall].fraction);
}

fn wall_velocity(wall: u32, arm: vec3f) -> vec3f {
  return world.walls[wall].velocity + frame.cell_size * cross(world.walls[wall].spin, arm);
}

fn part_surface(index: u32, arm: vec3f) -> Surface {
  let part = parts[index];
  let rotation = world.walls[part.wall].rotation;
  let local = rotate(conjugate(rotation), arm) - part.offset;
  let surface = primitive_surface(part.primitive, part.size, part.data, local);
  return Surface(part.side * rotate(rotation, surface.normal), part.side * surface.distance);
}

// The fastest that a part's wall moves anywhere in a block's tile.
fn wall_speed_at(part: u32, key: u32) -> f32 {
  let wall = parts[part].wall;
  let spin = length(world.walls[wall].spin) * length(TILE_HALF) * frame.cell_size;
  return length(wall_velocity(wall, arm_to(wall, origin_of(key), TILE_CENTER))) + spin;
}
