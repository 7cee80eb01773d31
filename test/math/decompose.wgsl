import package::math::stretch::left_stretch;
import package::math::svd::svd;

struct Item {
  f: mat3x3f,
  u: mat3x3f,
  stretch: mat3x3f,
  sigma: vec3f,
}

@group(0) @binding(0) var<storage, read_write> items: array<Item>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&items) {
    let f = items[thread.x].f;
    let parts = svd(f);
    items[thread.x] = Item(f, parts.u, left_stretch(f, f * transpose(f), determinant(f)), parts.sigma);
  }
}
