// The questions as users' dispatches ask them. docs/questions.md describes them.
import constants::NONE;
import package::mpm::bindings::frame;
import package::mpm::grid::blocks::AXES;
import package::mpm::questions::constants::NOWHERE;
import package::mpm::questions::raycast::{RayHit, first_hit};
import package::mpm::questions::sample::{Sample, sample_near, up};
import package::mpm::questions::weights::radius;

fn sample_at(point: vec3f) -> Sample {
  let unit = frame.cell_size * radius();
  var sample = sample_near(AXES * (point - frame.origin) / unit);
  sample.surface = select(dot(point, up()) + unit * sample.surface, -NOWHERE, sample.surface < -NOWHERE / 2);
  return sample;
}

fn raycast(origin: vec3f, direction: vec3f, max_distance: f32) -> RayHit {
  let unit = frame.cell_size * radius();
  let way = AXES * direction;
  var hit = RayHit(NOWHERE, origin, vec3f(), NONE);
  if dot(way, way) > 0 {
    hit = first_hit(AXES * (origin - frame.origin) / unit, normalize(way), min(max_distance, 1e20) / unit);
  }
  if hit.distance < NOWHERE {
    hit.distance *= unit;
  }
  hit.position = frame.origin + unit * hit.position;
  return hit;
}
