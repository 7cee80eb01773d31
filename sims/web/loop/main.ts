// Water in a plain WebGPU loop: npx vite sims/web/loop
import { Simulation } from 'silt-mpm';
import { Renderer } from 'silt-mpm/render';

// What a WebGPU program already has.
const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error((document.body.textContent = 'This browser has no WebGPU.'));
const device = await adapter.requestDevice();
const canvas = Object.assign(document.querySelector('canvas')!, { width: innerWidth, height: innerHeight });
const context = canvas.getContext('webgpu')!;
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const sim = await Simulation.create(device, {
  dim: 3,
  cellSize: Number(new URLSearchParams(location.search).get('cell') ?? 0.025),
  realTime: true,
  materials: { water: { type: 'fluid' } },
  bodies: [{ material: 'water', shape: { type: 'box', min: [0, 0, 0], max: [0.5, 0.6, 0.8] } }],
  colliders: [{ shape: { type: 'box', min: [0, 0, 0], max: [1.6, 0.9, 0.8] }, container: true }],
});
const renderer = await Renderer.create(sim, { format });

// The pointer tilts gravity.
addEventListener('pointermove', ({ x }) => sim.setGravity([20 * (x / innerWidth - 0.5), -9.81, 0]));

let last: number | undefined;
requestAnimationFrame(function frame(now) {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  sim.record(pass, (now - (last ?? now)) / 1000);
  pass.end();
  renderer.draw(encoder, { target: context.getCurrentTexture() });
  device.queue.submit([encoder.finish()]);
  last = now;
  requestAnimationFrame(frame);
});
