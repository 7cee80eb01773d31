import package::shapes::primitives::primitive_surface;
import package::solver::layout::Part;

@group(0) @binding(0) var<storage, read> parts: array<Part>;
// A point and a part's index go in; its normal and distance come out.
@group(0) @binding(1) var<storage, read_write> queries: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&queries) {
    let query = queries[thread.x];
    let part = parts[u32(query.w)];
    let surface = primitive_surface(part.primitive, part.size, part.data, query.xyz - part.offset);
    queries[thread.x] = part.side * vec4f(surface.normal, surface.distance);
  }
}
