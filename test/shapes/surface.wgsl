import constants::NEED_CONTACT;
import package::mpm::colliders::layout::Piece;
import package::shapes::nearest::Query;
import package::shapes::primitives::primitive_surface_for;

@group(0) @binding(0) var<storage, read> pieces: array<Piece>;
// A point and a piece's index go in; its normal and distance come out.
@group(0) @binding(1) var<storage, read_write> queries: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if thread.x < arrayLength(&queries) {
    let query = queries[thread.x];
    let piece = pieces[u32(query.w)];
    let wanted = Query(piece.field, NEED_CONTACT, 0.5);
    let surface = primitive_surface_for(piece.primitive, piece.size, piece.data, query.xyz - piece.offset, wanted);
    queries[thread.x] = piece.side * vec4f(surface.normal, surface.distance);
  }
}
