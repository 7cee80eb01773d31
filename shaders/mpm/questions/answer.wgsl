// Answers the host's questions, a workgroup for each. Lengths are in cells. src/simulation/questions.ts gives the layout.
import package::mpm::questions::neighbors::{LANES, lane, only_material};
import package::mpm::questions::raycast::first_hit;
import package::mpm::questions::sample::sample_near;
import package::mpm::questions::weights::radius;

@group(0) @binding(33) var<storage, read> questions: array<mat2x4f>;
@group(0) @binding(34) var<storage, read_write> answers: array<mat2x4f>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
  lane = local;
  let question = questions[group.x];
  let point = question[0] / radius();
  var answer: mat2x4f;
  @if(RAYS) {
    only_material = question[1].w;
    let hit = first_hit(point.xyz, question[1].xyz, point.w);
    answer = mat2x4f(vec4f(hit.normal, f32(i32(hit.material))), vec4f(hit.distance * radius(), 0, 0, 0));
  }
  @else {
    let sample = sample_near(point.xyz);
    answer = mat2x4f(vec4f(sample.velocity, f32(i32(sample.material))), vec4f(sample.surface * radius(), sample.fill, sample.pressure, 0));
  }
  if local == 0 {
    answers[group.x] = answer;
  }
}
