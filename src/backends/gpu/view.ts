import { viewShaders } from '../../generated/view.ts';
import { createStorage, uploadUniform, Usage } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { checked } from '../../gpu/submit.ts';
import { mapNames } from '../../math/records.ts';
import { lift, type Vec3 } from '../../math/vectors.ts';
import { ATTRIBUTE_NAMES, ATTRIBUTES } from '../../mpm/attributes.ts';
import type { GpuBackend } from './backend.ts';
import { workgroupsFor } from './stages.ts';

/** Two triangles. */
const VERTICES_PER_PARTICLE = 6;

/**
 * The live particles on the GPU, rewritten after every frame, packed at the front of buffers that never change.
 * Their order differs from frame to frame: `ids` tells them apart. Each can be bound as storage or as vertices.
 */
export interface ParticleView {
  /** The most particles that the buffers hold. */
  readonly capacity: number;
  /** `vec4f`: world metres, or metres from `sim.origin` if the view is relative, and 1. In 2D, z is 0. */
  readonly positions: GPUBuffer;
  /** `vec4f`: metres a second, and the present volume over the unstressed one, which is high in spray. */
  readonly velocities: GPUBuffer;
  /** `u32`: indices into the scene's `materials`. */
  readonly materials: GPUBuffer;
  /** `u32`. */
  readonly ids: GPUBuffer;
  /** `f32`: pascals. */
  readonly pressures: GPUBuffer;
  /** The scene's, by name: as many `f32` to a particle as the attribute has numbers, with no padding. */
  readonly attributes: Readonly<Record<string, GPUBuffer>>;
  /** For `drawIndirect`: 6 vertices, the live count as instances, 0, 0. */
  readonly drawArguments: GPUBuffer;
  /**
   * The origin as the GPU has it. `sim.origin` is ahead of that while a move waits for a `step`.
   * @internal
   */
  origin(): Vec3;
  /**
   * The point of the world that `positions` count from.
   * @internal
   */
  from(): Vec3;
}

/** The options of `view`. */
export interface ViewOptions {
  /** Gives positions from `sim.origin`, which keeps them exact far from the world's own origin. */
  relative?: boolean;
}

const NAMES = ATTRIBUTE_NAMES.filter((name) => ATTRIBUTES[name].view);

type Buffers = Record<string, GPUBuffer>;
type Dispatch = [kernel: () => Kernel, own?: Buffers];

/** A backend's first view. A second one shares all its buffers but the positions. */
interface FirstView {
  view: ParticleView;
  relative: boolean;
  fill: () => Kernel;
  /** These follow the kernel that fills the view, which has no binding to spare for them. */
  more: Dispatch[];
  ids?: () => Kernel;
}

const firstViews = new WeakMap<GpuBackend, Promise<FirstView>>();

const originsOf = (backend: GpuBackend, relative: boolean): Pick<ParticleView, 'origin' | 'from'> => ({
  origin: () => backend.scene.origin,
  from: () => (relative ? backend.scene.origin : lift()),
});

const compileFill = ({ solvers }: GpuBackend, RELATIVE: boolean, LEAVES_ROWS: boolean): Promise<() => Kernel> =>
  solvers.compile('view', 'backends/gpu/view', { READS_PARTICLES: true, RELATIVE, LEAVES_ROWS }, viewShaders);

const compileMore = ({ solvers }: GpuBackend, part: string, RELATIVE = false): Promise<() => Kernel> =>
  solvers.compile(
    `view: ${part}`,
    'backends/gpu/view_more',
    { [`VIEWS_${part.toUpperCase()}`]: true, RELATIVE },
    viewShaders,
  );

async function createFirst(backend: GpuBackend, relative: boolean): Promise<FirstView> {
  const { device, storage, solvers, scene } = backend;
  const carries = scene.attributes.length > 0;
  const [clear, fill, attribute, ids] = await Promise.all([
    solvers.compile('clear view', 'backends/gpu/view', { CLEARS: true }, viewShaders),
    compileFill(backend, relative, carries),
    carries ? compileMore(backend, 'attribute') : undefined,
    carries ? compileMore(backend, 'ids') : undefined,
  ]);
  return checked(device, () => {
    const capacity = storage.capacity.particles;
    const column = (name: string, words: number): GPUBuffer =>
      createStorage(device, name, 4 * words * capacity, Usage.VERTEX);
    const columns = mapNames(NAMES, (name) => column(name, ATTRIBUTES[name].view!));
    const drawArguments = createStorage(device, 'draw arguments', 16, Usage.INDIRECT);
    device.queue.writeBuffer(drawArguments, 0, Uint32Array.of(VERTICES_PER_PARTICLE));
    const own = {
      ...Object.fromEntries(NAMES.map((name) => [`view_${name}`, columns[name]])),
      draw_arguments: drawArguments,
    };
    const attributes: Buffers = {};
    const more = scene.attributes.map(({ name, first, defaults }): Required<Dispatch> => {
      const numbers = uploadUniform(device, name, Uint32Array.of(first, defaults.length, 0, 0).buffer);
      return [attribute!, { numbers, view_numbers: (attributes[name] = column(name, defaults.length)) }];
    });
    const owned = [own, ...more.map(([, buffers]) => buffers)].flatMap((buffers) => Object.values(buffers));
    const made = {
      view: { capacity, ...columns, attributes, drawArguments, ...originsOf(backend, relative) },
      relative,
      fill,
      more,
      ids,
    };
    backend.extend({
      stage: 'view',
      bind(buffers) {
        const dispatches: Dispatch[] = [[made.fill], ...made.more, ...(made.ids ? [[made.ids] as Dispatch] : [])];
        return [
          bindStage(clear(), own, 1),
          ...dispatches.map(([kernel, its]) =>
            bindStage(kernel(), { ...buffers, ...own, ...its }, workgroupsFor(storage).rows),
          ),
        ];
      },
      destroy: () => owned.forEach((buffer) => buffer.destroy()),
    });
    return made;
  });
}

async function createSecond(backend: GpuBackend, first: FirstView): Promise<ParticleView> {
  const [fill, kernel, ids] = await Promise.all([
    compileFill(backend, first.relative, true),
    compileMore(backend, 'positions', !first.relative),
    compileMore(backend, 'ids'),
  ]);
  return checked(backend.device, () => {
    const positions = createStorage(backend.device, 'positions', first.view.positions.size, Usage.VERTEX);
    Object.assign(first, { fill, ids, more: [...first.more, [kernel, { view_positions: positions }]] });
    // It has no dispatch of its own, but the first is then bound anew and filled.
    backend.extend({ stage: 'view', bind: () => [], destroy: () => positions.destroy() });
    return { ...first.view, positions, ...originsOf(backend, !first.relative) };
  });
}

/** Call it once for each value of `relative`. */
export async function createView(backend: GpuBackend, relative: boolean): Promise<ParticleView> {
  if (firstViews.has(backend)) return createSecond(backend, await firstViews.get(backend)!);
  firstViews.set(backend, createFirst(backend, relative));
  return (await firstViews.get(backend)!).view;
}
