import package::mpm::bindings::{forces, frame};

// The drag is implicit, so that no rate is too high for the substep. `point` is in cells from the grid's middle.
// Gives the velocity, and what the drag has divided it by.
fn forced_and_resistance(velocity: vec3f, point: vec3f) -> vec4f {
  var pushed = velocity;
  var resistance = 1.0;
  let count = frame.force_count;
  for (var index = 0u; index < count; index++) {
    let force = forces[index];
    let outward = point - force.center;
    let distance = length(outward);
    let reach = distance * force.inverse_radius;
    var fade = max(1 - reach * reach, 0);
    @if(ABSORBERS)
    if force.end > 0 {
      // The share of the way through an absorber.
      let place = outward * force.axes;
      fade = select(0, saturate((place.x + 1) / 2), max(abs(place.y), abs(place.z)) < 1 && place.x < force.end);
    }
    let strength = frame.dt * fade * fade;
    // Within a cell of the centre or the axis the direction is lost, and the force fades.
    let around = cross(force.swirl, outward);
    let swirling = length(force.swirl) / max(length(around), max(length(force.swirl), 1e-30));
    pushed += strength * (force.acceleration + force.radial / max(distance, 1) * outward + swirling * around);
    resistance += strength * force.drag;
  }
  return vec4f(pushed / resistance, resistance);
}

fn apply_forces(velocity: vec3f, point: vec3f) -> vec3f {
  return forced_and_resistance(velocity, point).xyz;
}
