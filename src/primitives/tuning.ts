/** The shapes of the kernels. Tests shrink them, to reach every level and path with small inputs. */
export interface Tuning {
  /** The sizes that a subgroup may have. Without it, the kernels use none. */
  subgroups?: { minSize: number; maxSize: number };
  /** See `unroll.ts`. */
  unroll: boolean;
  /** Threads in a workgroup, for every kernel that has no figure of its own. */
  threads: number;
  workgroupsPerDimension: number;
  /** Reduce-then-scan. A thread takes `quads` groups of four values. */
  scan: { threads: number; quads: number };
  /** From input to output, a scan of up to this many tiles takes one dispatch: each adds up all the input before it. */
  directTiles: number;
  /** The single-pass scan. It looks at `window` tiles at once, and polls each up to `maxPolls` times. */
  lookBack: { fromCount: number; threads: number; quads: number; window: number; maxPolls: number };
  /** A thread scatters `keys` keys at a time. Up to `directChunks` chunks need no dispatch to scan their counts. */
  sort: { threads: number; keys: number; maxChunks: number; directChunks: number };
}

/** A thread's share of the counters takes as much room as this many keys. */
const SORT_KEYS = 16;
/** What the sort's scatter keeps in workgroup memory besides its tile. */
const SORT_OVERHEAD_BYTES = 3584;
/** Workgroups are multiples of this, so that their subgroups are full. */
const THREAD_STEP = 64;

export function tuningFor(device: GPUDevice): Tuning {
  const { limits } = device;
  const { subgroupMinSize = 4, subgroupMaxSize = 128, isFallbackAdapter: software } = device.adapterInfo ?? {};
  const subgroups = device.features.has('subgroups');
  const threadLimit = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  const threadsUpTo = (most: number): number => Math.min(most, 2 ** Math.floor(Math.log2(threadLimit)));
  const threads = threadsUpTo(256);
  const sortRoom = (limits.maxComputeWorkgroupStorageSize - SORT_OVERHEAD_BYTES) / (4 * SORT_KEYS);
  const sortStep = Math.max(THREAD_STEP, subgroups ? subgroupMaxSize : 0);
  return {
    subgroups: subgroups ? { minSize: subgroupMinSize, maxSize: subgroupMaxSize } : undefined,
    // A software driver gains nothing from it, and compiles far longer.
    unroll: !software,
    threads,
    workgroupsPerDimension: limits.maxComputeWorkgroupsPerDimension,
    scan: subgroups ? { threads: threadsUpTo(128), quads: 4 } : { threads, quads: 2 },
    // On an H100, 16 tiles take as long either way.
    directTiles: 16,
    lookBack: {
      // A software driver runs its workgroups far out of order, so its look-backs would fall back over and over.
      fromCount: subgroups && !software ? 2 ** 22 : Infinity,
      threads,
      quads: 8,
      window: 32,
      maxPolls: 64,
    },
    sort: {
      threads: Math.min(threads, sortStep * Math.floor(sortRoom / sortStep)),
      keys: SORT_KEYS,
      maxChunks: 4096,
      directChunks: 32,
    },
  };
}
