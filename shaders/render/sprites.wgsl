// A square that faces the camera, or the sun, for each particle.
import constants::{BY_FIELD, BY_MATERIAL, BY_SPEED, GRAINY, LIQUID, MAX_MATERIALS, RAMP, RAMP_STOPS, SOLID};
import constants::{DIM, GAMMA, JITTER, MIN_PIXELS, MIN_SHADE, RADIUS, SHADE_RANGE, TABLE_WIDTH};
import package::math::basics::hash;
import package::render::camera::{pixels_per_metre, state};
import package::render::varyings::Sprite;

// As vertex attributes, since compatibility mode has no storage buffers in this stage.
struct Particle {
  @location(0) position: vec4f,
  @location(1) velocity: vec4f,
  @location(2) material: u32,
  @location(3) id: u32,
  @location(4) pressure: f32,
  // In sRGB.
  @if(OWN_COLORS) @location(5) color: vec3f,
}

// For each material: its linear colour and its finish.
@group(0) @binding(115) var<uniform> palette: array<vec4f, MAX_MATERIALS>;

// Ids in ascending order, each with the bits of its value.
@group(0) @binding(117) var field_table: texture_2d<u32>;

fn table_entry(at: u32) -> vec2u {
  return textureLoad(field_table, vec2u(at % TABLE_WIDTH, at / TABLE_WIDTH), 0).xy;
}

// A particle that is newer than the table takes the value of the one before it.
fn field_value(id: u32) -> f32 {
  var at = 0u;
  for (var step = 1u << firstLeadingBit(state.field_count | 1); step > 0; step >>= 1) {
    if at + step < state.field_count && table_entry(at + step).x <= id {
      at += step;
    }
  }
  return bitcast<f32>(table_entry(at).y);
}

fn ramp(value: f32) -> vec3f {
  let stops = RAMP;
  let along = (RAMP_STOPS - 1) * saturate((value - state.range.x) / (state.range.y - state.range.x));
  let stop = min(u32(along), RAMP_STOPS - 2);
  return mix(stops[stop], stops[stop + 1], along - f32(stop));
}

@vertex
fn main(@builtin(vertex_index) vertex: u32, particle: Particle) -> Sprite {
  let material = palette[particle.material];
  var sprite: Sprite;
  sprite.finish = select(u32(material.w), max(u32(material.w), SOLID), state.draws_surface == 0);
  // A sprite that is left at zero has no area.
  @if(ONLY_LIQUID) if sprite.finish != LIQUID { return sprite; }
  @if(NO_LIQUID) if sprite.finish == LIQUID { return sprite; }

  let speed = length(particle.velocity.xyz);
  let random = f32(hash(particle.id) >> 8) / f32(1 << 24);
  sprite.color = material.rgb;
  @if(OWN_COLORS) { sprite.color = pow(clamp(particle.color, vec3f(1e-3), vec3f(1)), vec3f(GAMMA)); }
  sprite.color *= select(1, MIN_SHADE + SHADE_RANGE * random, sprite.finish == GRAINY);
  if state.coloring == BY_FIELD {
    sprite.color = ramp(field_value(particle.id));
  } else if state.coloring != BY_MATERIAL {
    sprite.color = ramp(select(particle.pressure, speed, state.coloring == BY_SPEED));
  }
  // Liquid that has come apart at speed is full of air. In 2D, speed alone also shows the flow.
  let relative_speed = speed / state.foam_speed;
  sprite.foam = smoothstep(1.1, 2.2, particle.velocity.w) * smoothstep(0.03, 0.2, relative_speed);
  @if(TWO_D) { sprite.foam = max(0.7 * sprite.foam, 0.45 * smoothstep(0, 1.2, relative_speed)); }
  sprite.corner = vec2f(vec2u(0x32u >> vertex, 0x2cu >> vertex) & vec2u(1)) * 2 - 1;
  sprite.radius = RADIUS * state.spacing;
  // Spheres overlap to close a surface. A drop on its own needs no overlap, and drops come in all sizes.
  @if(LIQUID_FRONT) { sprite.radius *= mix(1, 0.4 + 0.45 * random, smoothstep(1.5, 4, particle.velocity.w)); }
  // The more that a solid's spheres overlap, the closer their normals are to its own.
  @if(NO_LIQUID && !TWO_D && !FROM_SUN) { sprite.radius *= select(1, 1.5, u32(material.w) == SOLID); }
  let shift = unpack4x8snorm(hash(~particle.id)).xyz * vec3f(1, 1, DIM - 2);
  let position = particle.position + vec4f(shift * select(0, JITTER * state.spacing, sprite.finish == GRAINY), 0);

  @if(FROM_SUN) {
    sprite.center = (state.sun_view * position).xyz;
    sprite.pixel = vec4f(sprite.center.xy + sprite.corner * sprite.radius / state.radius, 0, 1);
  }
  @else {
    sprite.center = (state.view * position).xyz;
    // In 2D, a fixed random depth keeps discs that overlap in the same order from frame to frame.
    sprite.center.z += select(0, random * sprite.radius, DIM == 2);
    sprite.radius = max(sprite.radius, MIN_PIXELS / pixels_per_metre(-sprite.center.z));
    sprite.pixel = state.projection * vec4f(sprite.center + vec3f(sprite.corner * sprite.radius, 0), 1);
  }
  return sprite;
}
