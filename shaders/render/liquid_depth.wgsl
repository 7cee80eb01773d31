import package::render::camera::buffer_depth;
import package::render::varyings::{Sprite, sphere_normal};

struct Front {
  @location(0) depth: f32,
  @builtin(frag_depth) buffered: f32,
}

@fragment
fn main(sprite: Sprite) -> Front {
  let depth = -sprite.center.z - sprite.radius * sphere_normal(sprite.corner).z;
  return Front(depth, buffer_depth(depth));
}
