// G2P just after a binning, from the nodes of a tile's core.
import package::mpm::averaging::sums::{CORE_NODES, CORE_SIDE, CORE_START};
import package::mpm::stencil::{Stencil, layer_weight, stencil_layers};

const STRIDES = vec3u(1, CORE_SIDE, CORE_SIDE * CORE_SIDE);
// The incompressible solver's G2P reads both layers of the nodes.
@if(WRITES_PARTICLES) const CORE_LAYERS = 2u;
@else const CORE_LAYERS = 1u;

var<workgroup> core_nodes: array<vec4f, CORE_LAYERS * CORE_NODES>;

// The change across a cell along each axis, and then the value.
fn interpolate(stencil: Stencil, layer: u32) -> mat4x4f {
  var sum = vec4f(0);
  var moments = mat3x4f();
  let w = stencil.weights;
  let layers = stencil_layers();
  for (var k = 0u; k < layers; k++) {
    let first = layer * CORE_NODES + min(dot(stencil.node - CORE_START, STRIDES) + k * STRIDES.z, CORE_NODES - 3 - 2 * CORE_SIDE);
    let wz = layer_weight(stencil, k);
    for (var j = 0u; j < 3; j++) {
      let at = first + j * CORE_SIDE;
      let weight = wz * w[j].y;
      let third = weight * w[2].x * core_nodes[at + 2];
      let later = weight * w[1].x * core_nodes[at + 1] + third;
      let row = weight * w[0].x * core_nodes[at] + later;
      sum += row;
      moments += mat3x4f(later + third, f32(j) * row, f32(k) * row);
    }
  }
  let offset = stencil.offset;
  let slopes = 4 * (moments - mat3x4f(offset.x * sum, offset.y * sum, offset.z * sum));
  return mat4x4f(slopes[0], slopes[1], slopes[2], sum);
}
