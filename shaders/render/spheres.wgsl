import constants::GRAINY;
import package::render::camera::{buffer_depth, eye_ray, state, to_world, direction_to_world};
import package::render::light::lit;
import package::render::varyings::{Opaque, Sprite, sphere_normal};

@fragment
fn main(sprite: Sprite) -> Opaque {
  let normal = sphere_normal(sprite.corner);
  let point = sprite.center + sprite.radius * normal;
  var color: vec3f;
  @if(TWO_D) {
    color = sprite.color * (0.55 + 0.45 * dot(normal, vec3f(-0.27, 0.36, 0.89)));
  }
  @else {
    let gloss = select(0.35, 0.03, sprite.finish == GRAINY);
    color = lit(sprite.color, gloss, to_world(point), direction_to_world(normal), eye_ray(sprite.pixel.xy).direction);
  }
  return Opaque(vec4f(color, 1) * f32(1 - state.liquid_only), vec2f(-point.z, 0), buffer_depth(-point.z));
}
