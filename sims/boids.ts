// A flock of boids (Reynolds 1987) on GridBinner: each frame bins the boids, and each boid looks only at the cells
// around it. The last frame is checked against brute force.
//
//   npm run shaders && npx tsx sims/boids.ts
import { openDevice } from 'silt-mpm/node';
import { GridBinner } from 'silt-mpm/primitives';

const COUNT = 2048;
const FRAMES = 40;
const SIGHT = 1;
const [SEPARATION, COHESION, ALIGNMENT, SPEED, TIME_STEP] = [4, 1, 3, 2, 0.05];

const device = await openDevice();
// Hashed, so the flock may fly anywhere. Stable, so its float sums are the same on every run.
const binner = await GridBinner.create(device, { dim: 2, cellSize: SIGHT, buckets: COUNT, stable: true });

const code = /* wgsl */ `
${await binner.neighborWgsl({ group: 1 })}

struct Boid { position: vec2f, velocity: vec2f }
@group(0) @binding(0) var<storage, read> boids: array<Boid>;
@group(0) @binding(1) var<storage, read_write> moved: array<Boid>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let boid = boids[id.x];
  var steering = vec2f();
  var search = siltNeighbors(boid.position);
  while (siltNextNeighbor(&search)) {
    let other = boids[search.index];
    let toward = other.position - boid.position;
    let near = max(0, 1 - length(toward) / ${SIGHT});
    let pull = (${COHESION} - ${SEPARATION} * near) * toward;
    steering += near * (pull + ${ALIGNMENT} * (other.velocity - boid.velocity));
  }
  let velocity = ${SPEED} * normalize(boid.velocity + ${TIME_STEP} * steering);
  moved[id.x] = Boid(boid.position + ${TIME_STEP} * velocity, velocity);
}`;
const pipeline = device.createComputePipeline({
  layout: 'auto',
  compute: { module: device.createShaderModule({ code }) },
});

const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
const storage = (words: number) => device.createBuffer({ size: 4 * words, usage: STORAGE | COPY_SRC | COPY_DST });
const bindGroup = (group: number, buffers: GPUBuffer[]) =>
  device.createBindGroup({
    layout: pipeline.getBindGroupLayout(group),
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });

const flocks = [storage(4 * COUNT), storage(4 * COUNT)];
const [counts, offsets, indices] = [binner.cellCount + 1, binner.cellCount + 1, COUNT].map(storage);
const bins = flocks.map((positions) => binner.bind({ positions, stride: 16, count: COUNT, counts, offsets, indices }));
const flockGroups = [bindGroup(0, flocks), bindGroup(0, flocks.toReversed())];
const neighborGroup = bindGroup(1, [offsets, indices]);

// A sunflower spiral, with headings all over the compass.
const start = new Float32Array(4 * COUNT);
for (let i = 0; i < COUNT; i++) {
  const [radius, angle, heading] = [0.3 * Math.sqrt(i), 2.39996 * i, i * i];
  start.set(
    [radius * Math.cos(angle), radius * Math.sin(angle), SPEED * Math.cos(heading), SPEED * Math.sin(heading)],
    4 * i,
  );
}
device.queue.writeBuffer(flocks[0], 0, start);

const encoder = device.createCommandEncoder();
const pass = encoder.beginComputePass();
for (let frame = 0; frame < FRAMES; frame++) {
  bins[frame % 2].record(pass);
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, flockGroups[frame % 2]);
  pass.setBindGroup(1, neighborGroup);
  pass.dispatchWorkgroups(COUNT / 64);
}
pass.end();
const readback = device.createBuffer({ size: 32 * COUNT, usage: MAP_READ | COPY_DST });
encoder.copyBufferToBuffer(flocks[(FRAMES - 1) % 2], 0, readback, 0, 16 * COUNT);
encoder.copyBufferToBuffer(flocks[FRAMES % 2], 0, readback, 16 * COUNT, 16 * COUNT);
device.queue.submit([encoder.finish()]);
await readback.mapAsync(GPUMapMode.READ);
const floats = new Float32Array(readback.getMappedRange().slice(0));
device.destroy();

const boids = Array.from({ length: 2 * COUNT }, (_, i) => floats.subarray(4 * i, 4 * i + 4));
const [before, after] = [boids.slice(0, COUNT), boids.slice(COUNT)];
let [worst, inSight] = [0, 0];
before.forEach((boid, i) => {
  const velocity = [boid[2], boid[3]];
  for (const other of before) {
    const near = 1 - Math.hypot(other[0] - boid[0], other[1] - boid[1]) / SIGHT;
    if (near <= 0 || other === boid) continue;
    inSight++;
    for (const axis of [0, 1]) {
      const pull = (COHESION - SEPARATION * near) * (other[axis] - boid[axis]);
      velocity[axis] += TIME_STEP * near * (pull + ALIGNMENT * (other[axis + 2] - boid[axis + 2]));
    }
  }
  const scale = SPEED / Math.hypot(...velocity);
  worst = Math.max(worst, Math.hypot(scale * velocity[0] - after[i][2], scale * velocity[1] - after[i][3]));
});

console.log(`${COUNT} boids after ${FRAMES} frames, each with ${(inSight / COUNT).toFixed(1)} others in sight.`);
console.log(`Largest difference from brute force: ${worst.toExponential(1)} m/s.`);
if (!(worst < 1e-4)) process.exitCode = 1;
