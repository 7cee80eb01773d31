// Dispatches of your own inside the frame: a conveyor on the grid, and a lift that takes water from its end to its start.
import { Simulation } from 'silt-mpm';
import { openDevice } from 'silt-mpm/node';

const device = await openDevice();
const sim = await Simulation.create(device, {
  dim: 2,
  cellSize: 0.02,
  // The incompressible solver's pressure would change the velocities that the belt sets.
  solver: 'explicit',
  materials: { water: { type: 'fluid' } },
  bodies: [{ material: 'water', shape: { type: 'box', min: [0, 0], max: [0.5, 0.06] } }],
  colliders: [{ shape: { type: 'box', min: [0, 0], max: [1, 0.4] }, container: true }],
});

// At every substep, the nodes in the water on the floor take the belt's speed.
const belt = device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
await sim.addDispatch({
  after: 'grid',
  buffers: [belt],
  code: `
    @group(2) @binding(0) var<uniform> belt_speed: f32;
    fn visit(node: ptr<function, Node>, moment: Moment) {
      if (*node).position.y < 0.09 { (*node).velocity.x = belt_speed; }
    }`,
});

// Once a frame, what has reached the end is counted, and dropped over the start.
const laps = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
await sim.addDispatch({
  after: 'frame',
  buffers: [laps],
  code: `
    @group(2) @binding(0) var<storage, read_write> laps: atomic<u32>;
    fn visit(particle: ptr<function, Particle>, moment: Moment) {
      if (*particle).position.x > 0.85 {
        (*particle).position += vec3f(-0.8, 0.1, 0);
        atomicAdd(&laps, 1);
      }
    }`,
});

device.queue.writeBuffer(belt, 0, Float32Array.of(1));
for (let frame = 0; frame < 54; frame++) sim.submit(1 / 60);

const result = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
const encoder = device.createCommandEncoder();
encoder.copyBufferToBuffer(laps, 0, result, 0, 4);
device.queue.submit([encoder.finish()]);
await result.mapAsync(GPUMapMode.READ);
const { time, particles } = await sim.stats();
console.log(
  `In ${time.toFixed(1)} s, ${particles} particles made ${new Uint32Array(result.getMappedRange())[0]} laps.`,
);
device.destroy();
