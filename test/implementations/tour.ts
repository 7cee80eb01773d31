// Compiles every kernel and render pipeline on a device, and holds small scenes to the twin. It runs in any runtime.
import { CpuSimulation, Simulation, type Scene } from '../../src/index.ts';
import { Compactor, evalCpu, GridBinner, PrefixSum, RadixSort } from '../../src/primitives/index.ts';
import { Renderer } from '../../src/render/index.ts';
import { Skin, Surface } from '../../src/surface/index.ts';
import { Sorter } from '../../src/backends/gpu/sorter.ts';
import { readBuffer } from '../../src/gpu/buffers.ts';
import { Kernel } from '../../src/gpu/kernel.ts';

const [CELL, DT, SIZE] = [0.02, 0.004, 64];
/** In cells. */
const TOLERANCE = 2e-3;

function check(holds: boolean, fault: string) {
  if (!holds) throw new Error(fault);
}

const box = (dim: number, [x, y]: number[], [right, top]: number[], depth = 0.04) => ({
  type: 'box' as const,
  min: [x, y, -depth].slice(0, dim),
  max: [right, top, depth].slice(0, dim),
});

function plain(dim: 2 | 3, solver: Scene['solver']): Scene {
  return {
    ...{ dim, solver, cellSize: CELL, materials: { water: { type: 'fluid' } } },
    bodies: [{ name: 'pool', material: 'water', shape: box(dim, [0, 0], [0.12, 0.08]) }],
    colliders: [{ shape: box(dim, [0, 0], [0.48, 0.3]), container: true, friction: 0.3 }],
  };
}

/** With all that adds a kernel or a shader module. */
function full(dim: 2 | 3, solver: Scene['solver']): Scene {
  const { materials, bodies, colliders, ...scene } = plain(dim, solver);
  const heights = dim === 2 ? [0, 1, 0] : [0, 1, 0, 0, 1, 0];
  const hill = {
    ...box(dim, [0, -0.01], [0.12, 0.004]),
    type: 'heightfield' as const,
    heights,
    ...(dim === 3 && { columns: 3 }),
  };
  const solids: Scene['materials'] = {
    rubber: { type: 'elastic', poissonRatio: 0.45, strength: 1e5 },
    clay: { type: 'plastic', youngModulus: 1e5, strength: 1e5 },
    sand: { type: 'sand' },
    snow: { type: 'snow', youngModulus: 1e4 },
  };
  const lumps = Object.keys(solver === 'explicit' ? solids : {}).map((material, at) => ({
    ...{ name: material, material, shape: box(dim, [0.26 + 0.05 * at, 0], [0.3 + 0.05 * at, 0.04], 0.02) },
    ...(at === 0 && { friction: 0.3 }),
  }));
  return {
    ...scene,
    attributes: { color: [0, 0.3, 1], heat: 0 },
    diffusion: { heat: 1e-3 },
    reactions: [{ material: 'water', attribute: 'heat', above: 1, becomes: 'mud' }],
    materials: {
      ...{ ...materials, ...(solver === 'explicit' && solids) },
      mud: { type: 'fluid', yieldStress: 20, viscosity: 1, ...(dim === 2 && { surfaceTension: 0.07 }) },
    },
    bodies: [...bodies!, { material: 'mud', shape: box(dim, [0.14, 0], [0.2, 0.06]) }, ...lumps],
    colliders: [
      ...colliders!,
      { shape: hill },
      { shape: { ...hill, frames: [heights.map((height) => height / 2)] } },
      { shape: box(dim, [0.128, 0], [0.132, 0.2], 0.1), boundary: 'stick' },
      { shape: box(dim, [0.03, 0.085], [0.09, 0.13], 0.03), density: 500, reportTouches: true, boundary: 'stick' },
    ],
    pins: [{ shape: box(dim, [0.18, 0], [0.2, 0.02]) }],
    sleep: dim === 3,
    emitters: [{ material: 'water', shape: box(dim, [0, 0.2], [0.04, 0.24]), start: 1, stop: 1.01 }],
  };
}

function kernelsIn(value: unknown): Kernel[] {
  if (value instanceof Kernel) return [value];
  const isGroup = Array.isArray(value) || value?.constructor === Object;
  return isGroup ? Object.values(value!).flatMap(kernelsIn) : [];
}

async function holdToTwin(sim: Simulation, scene: Scene) {
  const twin = await CpuSimulation.create(scene);
  await Promise.all([sim.step(DT), twin.step(DT)]);
  const [ours, theirs] = await Promise.all([sim.read(), twin.read()]);
  check(ours.count === theirs.count && ours.count > 0, `${ours.count} particles, and the twin has ${theirs.count}`);
  const gap = Math.max(...ours.positions.map((value, at) => Math.abs(value - theirs.positions[at]))) / CELL;
  const speedGap = Math.max(...ours.velocities.map((value, at) => Math.abs(value - theirs.velocities[at])));
  // Gravity gives ten times this in the step.
  check(gap < TOLERANCE && speedGap < DT, `${gap} cells and ${speedGap} m/s from the twin`);
}

async function draw(device: GPUDevice, sim: Simulation) {
  const [format, depthFormat] = ['rgba8unorm', 'depth24plus'] as const;
  const renderer = await Renderer.create(sim, { format, depthFormat });
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  const target = device.createTexture({ format, size: [SIZE, SIZE], usage: usage | GPUTextureUsage.COPY_SRC });
  const depth = device.createTexture({ format: depthFormat, size: [SIZE, SIZE], usage });
  const buffer = device.createBuffer({ size: 4 * SIZE ** 2, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC });
  const encoder = device.createCommandEncoder();
  for (const backdrop of [false, true]) renderer.draw(encoder, { target, depth, backdrop });
  encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
  device.queue.submit([encoder.finish()]);
  const pixels = new Uint32Array(await readBuffer(device, buffer));
  const blue = pixels.filter((pixel) => ((pixel >> 16) & 255) > (pixel & 255) + 70).length;
  check(blue > 10 && blue < SIZE ** 2 / 2, `${blue} pixels of the picture are water`);
  renderer.destroy();
}

/** The calls that have kernels of their own. */
async function use(sim: Simulation, dim: 2 | 3) {
  const inPool = [0.06, 0.04, 0].slice(0, dim);
  const [[hit], [{ fill }], [{ mass }]] = await Promise.all([
    sim.raycast([{ origin: [0.17, 0.25, 0].slice(0, dim), direction: [0, -1, 0].slice(0, dim) }]),
    sim.sample([inPool]),
    sim.bodies(),
  ]);
  check(hit?.material === 'mud' && fill > 0.8 && mass > 0, 'A question got a wrong answer');
  sim.push('pool', { impulse: inPool });
  const surface = await Surface.create(sim);
  check((await surface.read()).indices.length > 0, 'The surface is empty');
  await Promise.all([sim.view(), sim.view({ relative: true }), Sorter.create(sim['gpu'].storage)]);
  const code = 'fn visit(particle: ptr<function, Particle>, moment: Moment) { (*particle).velocity *= 0.5; }';
  await sim.addDispatch({ after: 'frame', code });
  await sim.step(DT / 4);
  const chunk = await sim.takeParticles({ shape: box(dim, [0, 0], [0.05, 0.1]) });
  check((await sim.putParticles(chunk)) > 0, 'Nothing was put back');
}

async function visit(device: GPUDevice, dim: 2 | 3, solver: Scene['solver'], isFull: boolean) {
  const scene = (isFull ? full : plain)(dim, solver);
  const sim = await Simulation.create(device, scene);
  await holdToTwin(sim, scene);
  if (isFull) await draw(device, sim);
  if (isFull && solver === 'explicit') {
    const skin = await Skin.create(sim, { body: 'rubber', vertices: [0.27, 0.02, 0].slice(0, dim) });
    check(Math.abs((await skin.read()).positions[0] - 0.27) < CELL, 'The skin is not on its body');
  }
  if (isFull) await use(sim, dim);
  for (const kernel of isFull ? kernelsIn(sim['gpu'].kernels) : []) await kernel.prepare();
  sim.destroy();
}

async function primitives(device: GPUDevice) {
  const words = Uint32Array.from({ length: 100_003 }, (_, at) => Math.imul(at, 0x9e3779b1) >>> 12);
  const sums = words.slice();
  evalCpu(sums);
  const same = (ours: ArrayLike<number>, theirs: ArrayLike<number>, name: string) =>
    check(Array.from(ours).join() === Array.from(theirs).join(), `The ${name} is wrong`);
  same(await (await PrefixSum.create(device)).run(words), sums, 'scan');
  same((await (await RadixSort.create(device)).run({ keys: words })).keys, words.slice().sort(), 'sort');
  const kept = await (await Compactor.create(device)).run({ flags: words.map((word) => word & 1), values: words });
  same(
    kept,
    words.filter((word) => word & 1),
    'compaction',
  );
  const binner = await GridBinner.create(device, { dim: 2, cellSize: 1, cells: [2, 1] });
  same((await binner.run({ positions: Float32Array.of(1.5, 0.5, 0.5, 0.5) })).indices, [1, 0], 'binning');
}

/** A shader that does not compile must not pass in silence. */
async function refusal(device: GPUDevice) {
  const sources = { 'bad.wgsl': '@compute @workgroup_size(1) fn main() { let word: u32 = vec2f(); }' };
  const error = await Kernel.create(device, { sources, root: 'bad.wgsl' }).catch((error) => error);
  check(error.code === 'invalid-shader', 'A wrong shader was accepted');
}

/** Throws at the first fault. */
export async function tour(device: GPUDevice, log: (line: string) => Promise<unknown>) {
  const stops: Record<string, () => Promise<void>> = {
    'a wrong shader': () => refusal(device),
    primitives: () => primitives(device),
    '3D, explicit': () => visit(device, 3, 'explicit', true),
    '2D, incompressible': () => visit(device, 2, 'incompressible', true),
    '2D, explicit': () => visit(device, 2, 'explicit', false),
    '3D, incompressible': () => visit(device, 3, 'incompressible', false),
  };
  for (const [name, stop] of Object.entries(stops)) {
    device.pushErrorScope('validation');
    await stop();
    const error = await device.popErrorScope();
    check(!error, `${name}: ${error?.message}`);
    // Deno compiles on its one thread, so a request that has only begun would stall until the server gave up on it.
    await log(`${name}: passes`);
  }
}
