import { SiltError } from '../errors.ts';
import { readBuffer, Usage } from './buffers.ts';
import { checked } from './submit.ts';

/** A query set holds 4,096 timestamps, and a stage takes two. */
const MAX_STAGES = 2048;

export interface Stage {
  label: string;
  record(pass: GPUComputePassEncoder): void;
}

/** How long the GPU took over one dispatch. */
export interface StageTime {
  label: string;
  microseconds: number;
}

/** Runs the stages in order, each in a timed pass of its own and all in one submit, and gives their GPU times. */
export async function profileStages(device: GPUDevice, stages: readonly Stage[]): Promise<StageTime[]> {
  if (!device.features.has('timestamp-query')) {
    throw new SiltError('unsupported', 'Profiling needs a device that was requested with "timestamp-query".');
  }
  if (stages.length > MAX_STAGES) {
    throw new SiltError('limit-exceeded', `One profile holds up to ${MAX_STAGES} stages, not ${stages.length}.`);
  }
  if (stages.length === 0) return [];
  const bytes = await checked(device, () => readTimestamps(device, stages));
  const nanoseconds = new BigInt64Array(bytes);
  return stages.map(({ label }, index) => ({
    label,
    // WebGPU lets a timestamp run backwards, for instance when the GPU changes its clock.
    microseconds: Math.max(0, Number(nanoseconds[2 * index + 1] - nanoseconds[2 * index]) / 1000),
  }));
}

async function readTimestamps(device: GPUDevice, stages: readonly Stage[]): Promise<ArrayBuffer> {
  const count = 2 * stages.length;
  const querySet = device.createQuerySet({ type: 'timestamp', count });
  const usage = Usage.QUERY_RESOLVE | Usage.COPY_SRC;
  const resolved = device.createBuffer({ label: 'timestamps', size: 8 * count, usage });
  try {
    const encoder = device.createCommandEncoder();
    stages.forEach((stage, index) => {
      const timestampWrites = { querySet, beginningOfPassWriteIndex: 2 * index, endOfPassWriteIndex: 2 * index + 1 };
      const pass = encoder.beginComputePass({ label: stage.label, timestampWrites });
      stage.record(pass);
      pass.end();
    });
    encoder.resolveQuerySet(querySet, 0, count, resolved, 0);
    device.queue.submit([encoder.finish()]);
    return await readBuffer(device, resolved);
  } finally {
    querySet.destroy();
    resolved.destroy();
  }
}
