// The code of the calls that a page fetches only if it makes them: questions, checkpoints, chunks and events.
import type { Backend } from '../backends/backend.ts';
import type { GpuBackend } from '../backends/gpu/backend.ts';
import type { answerOnGpu } from '../backends/gpu/questions.ts';
import { IN_NODE } from '../scene/on-demand.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import { copyOf } from '../scene/validate.ts';
import type * as Saves from './checkpoint/index.ts';
import type { Host } from './host.ts';
import type * as Questions from './questions.ts';
import type * as Timelines from './timeline/timeline.ts';

export const loaded: {
  saves?: typeof Saves;
  questions?: typeof Questions;
  answerOnGpu?: typeof answerOnGpu;
  timelines?: typeof Timelines;
} = {};

export const isGpu = (backend: Backend): backend is GpuBackend => 'device' in backend;

export async function loadSaves(): Promise<typeof Saves> {
  return (loaded.saves ??= await import('./checkpoint/index.ts'));
}

export async function loadTimelines(): Promise<typeof Timelines> {
  return (loaded.timelines ??= await import('./timeline/timeline.ts'));
}

async function loadQuestions(backend: Backend): Promise<void> {
  const [questions, gpu] = await Promise.all([
    import('./questions.ts'),
    isGpu(backend) ? import('../backends/gpu/questions.ts') : undefined,
  ]);
  loaded.questions = questions;
  loaded.answerOnGpu ??= gpu?.answerOnGpu;
}

export async function preloadInNode(backend: Backend): Promise<void> {
  if (IN_NODE) await Promise.all([loadSaves(), loadQuestions(backend), backend.loadPopulation?.()]);
}

/** At once if the code is there, so that the call keeps its turn. Otherwise later, with the bytes as they are now. */
export function withSaves<T>(
  bytes: Uint8Array,
  work: (saves: typeof Saves, bytes: Uint8Array) => Promise<T>,
): Promise<T> {
  if (loaded.saves) return work(loaded.saves, bytes);
  const copy = bytes instanceof Uint8Array ? new Uint8Array(bytes) : bytes;
  return loadSaves().then((saves) => work(saves, copy));
}

export function ask<Answer>(
  host: Host,
  given: unknown,
  kind: (questions: typeof Questions) => (scene: ResolvedScene, given: unknown) => Questions.Ask<Answer>,
): Promise<Answer[]> {
  const { backend } = host;
  const { scene } = host.live;
  if (loaded.questions && (loaded.answerOnGpu || !isGpu(backend))) {
    const answer = kind(loaded.questions)(scene, given);
    return host.inTurn(() => answer(backend));
  }
  const copy = ArrayBuffer.isView(given) ? structuredClone(given) : copyOf(given);
  const loading = loadQuestions(backend);
  // A failure is told in the question's turn.
  loading.catch(() => {});
  return host.inTurn(() => {
    const answers = loading.then(() => {
      host.checkAlive();
      // Later calls wait for the code too. Only `record` cannot, and it may have started one that moved the origin.
      return kind(loaded.questions!)(isGpu(backend) ? backend.scene : scene, copy)(backend);
    });
    host.holdUntil(loading);
    return answers;
  });
}
