// w = A z, with the whole operator and not only the preconditioner's matrix, and the two dot products of an iteration.
import constants::BLOCK_NODES;
import package::mpm::projection::bodies::push_of_bodies;
import package::mpm::projection::cells::{levels, plan};
import package::mpm::projection::matrix::{CYCLED, GIVEN, PRODUCT, cycle, cycle_entry, krylov, krylov_entry, row_of, times};
import package::mpm::projection::solve::is_needed;
import package::mpm::projection::sums::add_block;
import package::mpm::projection::viscosity::{load_padded, transposed_part};

fn multiply(cell: u32) -> vec4f {
  let row = row_of(cell);
  var product = vec3f(0);
  if row.mass > 0 {
    product = times(row, cell, CYCLED).xyz;
    @if(FREE_BODIES) { product.x -= push_of_bodies(cell); }
    @if(VISCOSITY) { product += transposed_part(cell); }
  }
  krylov[krylov_entry(cell, PRODUCT)] = vec4f(product, f32(row.mass > 0));
  let z = cycle[cycle_entry(cell, CYCLED)].xyz;
  let residual = f32(plan.index > 0) * cycle[cycle_entry(cell, GIVEN)].xyz;
  @if(VISCOSITY) { return vec4f(dot(residual, z), 0, dot(product, z), 0); }
  @else { return vec4f(residual.xy, product.xy) * z.xyxy; }
}

@compute @workgroup_size(BLOCK_NODES)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  for (var block = group.x; block < levels.counts[0] && is_needed(); block += groups.x) {
    if levels.items[block].wet != 0 {
      @if(VISCOSITY) { load_padded(block, thread); }
      add_block(thread, multiply(block * BLOCK_NODES + thread));
    }
  }
}
