// A liquid slips along a solid. With one velocity to a node, the solid would hold all the liquid within a cell and a
// half, and move as if it were that much larger. So the liquid has a velocity field of its own. At a node on the solid's
// surface the two agree only along the normal (Bardenhagen et al. 2000, with no friction). At a node further out they
// pass each other freely, and only the liquid's pressure acts between them.
import constants::{INSIDE_OFFSET, OUTSIDE_FILL, OUTSIDE_OFFSET, RAMP, SURFACE_OFFSET, THICK_SLOPE, THIN_FILL};
import package::mpm::bindings::frame;
import package::mpm::tiles::reduce::NodeSums;

fn past(value: f32, limit: f32) -> f32 {
  return saturate((value - limit) / RAMP);
}

// The momentum that passes from the liquid to the solid. `boundary` is the way out of the solid, and the pressure.
fn coupling_impulse(solid: NodeSums, liquid: NodeSums, boundary: vec4f) -> vec3f {
  if solid.mass == 0 || liquid.mass == 0 {
    return vec3f(0);
  }
  let merging = (solid.mass * liquid.momentum - liquid.mass * solid.momentum) / (solid.mass + liquid.mass);
  let offset = boundary.xyz;
  let squared = dot(offset, offset);
  let distance = sqrt(squared);
  // Liquid that slid inside a thin wall would work its way through.
  let thick = past(solid.fill + THICK_SLOPE * solid.fill * solid.fill * squared, THIN_FILL);
  let slips = past(distance, INSIDE_OFFSET) * max(thick, past(distance, SURFACE_OFFSET));
  let outside = past(distance, OUTSIDE_OFFSET) * past(OUTSIDE_FILL, solid.fill);
  let push = 4 * frame.dt / (frame.particle_fill * frame.cell_size) * boundary.w * min(solid.fill, liquid.fill);
  let normal = mix(dot(merging, offset) / max(squared, INSIDE_OFFSET * INSIDE_OFFSET), -push, outside);
  return mix(merging, normal * offset, slips);
}
