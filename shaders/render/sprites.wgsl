import constants::{DIM, LEAST_PIXELS, RADIUS};
import package::math::basics::hash;
import package::render::camera::{pixels_per_metre, shot};
import package::render::varyings::{GRAINY, LIQUID, SOLID, Sprite};

// In the order of COLORINGS in src/render/shot.ts.
const BY_MATERIAL = 0u;
const BY_SPEED = 1u;

@group(0) @binding(110) var<storage, read> positions: array<vec4f>;
@group(0) @binding(111) var<storage, read> velocities: array<vec4f>;
@group(0) @binding(112) var<storage, read> materials: array<u32>;
@group(0) @binding(113) var<storage, read> ids: array<u32>;
@group(0) @binding(114) var<storage, read> pressures: array<f32>;

// Dark blue, blue, teal, yellow, near white: it brightens all the way, so it reads in grey too.
fn ramp(value: f32) -> vec3f {
  let stops = array(
    vec3f(0.01, 0.02, 0.2), vec3f(0.01, 0.16, 0.7), vec3f(0.03, 0.6, 0.5), vec3f(0.95, 0.7, 0.06), vec3f(1, 0.92, 0.8),
  );
  let along = 4 * saturate((value - shot.range.x) / (shot.range.y - shot.range.x));
  let stop = min(u32(along), 3);
  return mix(stops[stop], stops[stop + 1], along - f32(stop));
}

@vertex
fn main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) particle: u32) -> Sprite {
  let look = shot.looks[materials[particle]];
  var sprite: Sprite;
  sprite.finish = select(u32(look.w), max(u32(look.w), SOLID), shot.draws_surface == 0);
  // A sprite that is left at zero has no area.
  @if(ONLY_LIQUID) if sprite.finish != LIQUID { return sprite; }
  @if(NO_LIQUID) if sprite.finish == LIQUID { return sprite; }

  let speed = length(velocities[particle].xyz);
  let chance = f32(hash(ids[particle]) >> 8) / f32(1 << 24);
  sprite.color = look.rgb * select(1, 0.7 + 0.5 * chance, sprite.finish == GRAINY);
  if shot.coloring != BY_MATERIAL {
    sprite.color = ramp(select(pressures[particle], speed, shot.coloring == BY_SPEED));
  }
  // Liquid that has come apart at speed is full of air. In 2D, speed alone also shows the flow.
  let pace = speed / shot.foam_speed;
  sprite.foam = smoothstep(1.1, 2.2, velocities[particle].w) * smoothstep(0.03, 0.2, pace);
  @if(FLAT) { sprite.foam = max(0.7 * sprite.foam, 0.45 * smoothstep(0, 1.2, pace)); }
  sprite.corner = vec2f(vec2u(0x32u >> vertex, 0x2cu >> vertex) & vec2u(1)) * 2 - 1;
  sprite.radius = RADIUS * shot.spacing;
  // Spheres overlap to close a surface. A drop on its own needs no overlap, and drops come in all sizes.
  @if(LIQUID_FRONT) { sprite.radius *= mix(1, 0.4 + 0.45 * chance, smoothstep(1.5, 4, velocities[particle].w)); }
  // The more that a solid's spheres overlap, the closer their normals are to its own.
  @if(NO_LIQUID && !FLAT) { sprite.radius *= select(1, 1.5, u32(look.w) == SOLID); }
  // Grains would show the lattice that they were sampled on, and look woven.
  let shift = unpack4x8snorm(hash(~ids[particle])).xyz * vec3f(1, 1, DIM - 2);
  let position = positions[particle] + vec4f(shift * select(0, 0.35 * shot.spacing, sprite.finish == GRAINY), 0);

  @if(FROM_SUN) {
    sprite.center = (shot.sun_view * position).xyz;
    sprite.pixel = vec4f(sprite.center.xy + sprite.corner * sprite.radius / shot.radius, 0, 1);
  }
  @else {
    sprite.center = (shot.view * position).xyz;
    // Discs that overlap keep their order from frame to frame.
    sprite.center.z += select(0, chance * sprite.radius, DIM == 2);
    sprite.radius = max(sprite.radius, LEAST_PIXELS / pixels_per_metre(-sprite.center.z));
    sprite.pixel = shot.projection * vec4f(sprite.center + vec3f(sprite.corner * sprite.radius, 0), 1);
  }
  return sprite;
}
