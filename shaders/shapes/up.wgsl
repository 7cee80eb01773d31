// Between the scene's axes and those with y up. See src/math/up.ts.
import constants::Z_UP;

fn to_y_up(v: vec3f) -> vec3f {
  return select(v, vec3f(v.x, v.z, -v.y), Z_UP);
}

fn from_y_up(v: vec3f) -> vec3f {
  return select(v, vec3f(v.x, -v.z, v.y), Z_UP);
}
