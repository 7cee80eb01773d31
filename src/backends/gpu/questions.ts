// The buffers and dispatches behind `raycast` and `sample`. A scene has none until it first asks, and a page fetches
// this module then.
import { SiltError } from '../../errors.ts';
import { PieceLayout } from '../../generated/mpm.ts';
import { questionsShaders } from '../../generated/questions.ts';
import { createStorage, maxStorageBytes, Usage, type BufferLike, write } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { checked } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { Dim } from '../../math/vectors.ts';
import * as weights from '../../mpm/questions/weights.ts';
import type { GpuBackend } from './backend.ts';
import { samplingFor } from './pieces.ts';
import { workgroupsFor } from './stages.ts';

/** A row's two entries, and the head of a list. */
const [ENTRY_BYTES, HEAD_BYTES] = [32, 4];
/** Before the heads. */
const MAXIMA_BYTES = 32;
/** A link shares its word with a material. */
const MOST_ROWS = 2 ** 26 - 1;
/** For each thread that lists them, so that few workgroups queue at the atomics of the maxima. */
const LISTED_ROWS = 4;

interface Asking {
  own: Record<string, BufferLike> & Record<'questions' | 'answers', GPUBuffer>;
  /** Forgotten whenever the backend binds its own dispatches anew. */
  sampling?: Record<string, boolean>;
}

const askings = new WeakMap<GpuBackend, Asking>();

/** They lie in a uniform buffer, which in compatibility mode holds a third as many. */
function mostWalls({ limits }: GPUDevice): number {
  return Math.min(weights.MOST_WALLS, Math.floor(limits.maxUniformBufferBindingSize / PieceLayout.size));
}

/** The questions' shader modules, with one of the constants that they share with their twin. */
export function questionModules(device: GPUDevice, dim: Dim): Record<string, string> {
  const numbers = Object.entries({
    ...weights,
    MOST_WALLS: mostWalls(device),
    WEIGHT_INTEGRAL: weights.weightIntegral(dim),
  });
  const lines = numbers.map(([name, value]) => (typeof value === 'number' ? `const ${name} = ${value};` : ''));
  return { ...questionsShaders, 'mpm/questions/constants.wgsl': lines.join('') };
}

/** `kernels.later` gives a promise, and a call that waited even for that would lose its turn. */
function kernelFor({ device, scene, kernels }: GpuBackend, name: 'list' | 'answer'): Kernel {
  return kernels.onDemand.stress.sibling(
    `questions: ${name}`,
    `mpm/questions/${name}.wgsl`,
    questionModules(device, scene.dim),
  );
}

/** The first call binds the backend anew, so it must not come from an extension's `bind`. */
export function askingOf(backend: GpuBackend): Asking {
  if (askings.has(backend)) return askings.get(backend)!;
  const { device, storage } = backend;
  const rows = storage.capacity.particles;
  const most = Math.min(MOST_ROWS, Math.floor((maxStorageBytes(device) - MAXIMA_BYTES) / (ENTRY_BYTES + HEAD_BYTES)));
  if (rows > most) {
    const limit = `${most.toLocaleString('en')} particles`;
    throw new SiltError('limit-exceeded', `On this device, raycast and sample serve scenes of up to ${limit}.`);
  }
  // There are at least as many heads as walls, since the threads that clear the one copy the other.
  const size = ENTRY_BYTES * rows;
  const lists = createStorage(device, 'lists', size + MAXIMA_BYTES + HEAD_BYTES * Math.max(rows, weights.MOST_WALLS));
  const [questions, answers] = ['questions', 'answers'].map((label) =>
    createStorage(device, label, 4 * weights.QUESTION_WORDS * (weights.MOST_QUESTIONS + 1)),
  );
  const walls = createStorage(device, 'walls', PieceLayout.size * mostWalls(device), Usage.UNIFORM);
  const buffers = { lists, questions, answers, walls };
  const asking: Asking = {
    own: { ...buffers, entries: { buffer: lists, size }, heads: { buffer: lists, offset: size } },
  };
  askings.set(backend, asking);
  backend.extend({
    stage: 'after frame',
    bind: () => {
      asking.sampling = undefined;
      return [];
    },
    destroy: () => Object.values(buffers).forEach((buffer) => buffer.destroy()),
  });
  return asking;
}

/** They build the spatial hash of the particles as they are. Rays need no velocities or pressures. */
export function listStages(backend: GpuBackend, rays: boolean): Stage[] {
  const buffers = { ...backend.storage.buffers, ...askingOf(backend).own };
  const workgroups = workgroupsFor(backend.storage).rows / LISTED_ROWS;
  const variants: Record<string, boolean>[] = [{ CLEARS: true }, { RAYS: rays }];
  return variants.map((conditions) => bindStage(kernelFor(backend, 'list').variant(conditions), buffers, workgroups));
}

export function answerOnGpu(backend: GpuBackend, rays: boolean, asked: Float64Array): Promise<Float32Array> {
  const { device, storage } = backend;
  return checked(device, () => {
    const asking = askingOf(backend);
    const { own } = asking;
    const sampling = rays ? {} : (asking.sampling ??= samplingFor(storage.scene, backend.scene));
    const kernel = kernelFor(backend, 'answer').variant({ SHARED: true, RAYS: rays, ...sampling });
    write(device, own.questions, 0, new Float32Array(asked));
    const answer = bindStage(kernel, { ...storage.buffers, ...own }, asked.length / weights.QUESTION_WORDS);
    backend.submit([...listStages(backend, rays), answer]);
    // The reader reuses a buffer only for a read of the same size.
    const size = 4 * 2 ** Math.ceil(Math.log2(asked.length));
    return storage.reader.borrow([{ buffer: own.answers, size }], null, (bytes) => new Float32Array(bytes.slice(0)));
  });
}
