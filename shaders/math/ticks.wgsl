// Times as whole seconds and two words of fraction, which add up without rounding.

fn add_ticks(a: vec3u, b: vec3u) -> vec3u {
  let low = a.z + b.z;
  let partial = a.y + b.y;
  let middle = partial + u32(low < a.z);
  return vec3u(a.x + b.x + u32(partial < a.y || middle < partial), middle, low);
}

// a − b in seconds, as exact for a small difference late in a run as early.
fn seconds_between(a: vec3u, b: vec3u) -> f32 {
  let later = a.x > b.x || (a.x == b.x && (a.y > b.y || (a.y == b.y && a.z >= b.z)));
  let size = vec3f(add_ticks(add_ticks(select(b, a, later), ~select(a, b, later)), vec3u(0, 0, 1)));
  return select(-1.0, 1.0, later) * (size.x + 0x1p-32f * (size.y + 0x1p-32f * size.z));
}
