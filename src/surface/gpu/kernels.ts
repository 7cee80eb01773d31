// Few kernels know of the scene's columns or colliders, so the rest are compiled once for every scene of a dimension.
import type { GpuBackend } from '../../backends/gpu/backend.ts';
import { RETIRED } from '../../backends/gpu/columns.ts';
import { NONE, samplingFor } from '../../backends/gpu/pieces.ts';
import { shardModule } from '../../backends/gpu/shards.ts';
import { exchangeShaders } from '../../generated/exchange.ts';
import { mathShaders } from '../../generated/math.ts';
import { mpmShaders } from '../../generated/mpm.ts';
import { primitivesShaders } from '../../generated/primitives.ts';
import { shapesShaders } from '../../generated/shapes.ts';
import { surfaceShaders } from '../../generated/surface.ts';
import { enumerate, floats, unsigned, type Constants } from '../../gpu/constants.ts';
import { threadsFor } from '../../gpu/device.ts';
import { allOf } from '../../gpu/dispatch.ts';
import { Kernel, type KernelOptions } from '../../gpu/kernel.ts';
import { MAX_ATTRIBUTE_NUMBERS } from '../../scene/attributes.ts';
import { CELL_STEPS, GRID_CELLS } from '../../scene/lattice.ts';
import { shapeConstants } from '../../shapes/primitives.ts';
import { blockSide, keyBits, MIXERS, reachOf } from '../blocks.ts';
import { BLUR_NUMBERS } from '../blur.ts';
import { LEVEL_NUMBERS } from '../level.ts';
import { TRUSTED_WEIGHT } from '../motion.ts';
import { VERTEX_NUMBERS } from '../vertices.ts';
import { VOLUME_NUMBERS } from '../volume.ts';
import { WALL_FLAGS, WALL_NUMBERS } from '../walls.ts';

/** A longer search of the table counts as finding it full. */
export const MOST_PROBES = 64;
export const BLUR_SOURCES = ['sums', 'fill', 'sharpened fill'] as const;

const SOURCES = {
  ...mathShaders,
  ...primitivesShaders,
  ...shapesShaders,
  ...mpmShaders,
  ...exchangeShaders,
  ...surfaceShaders,
};

/** Modulo 2^32, by Newton's method. */
function inverseOf(odd: number): number {
  let inverse = odd;
  for (let round = 0; round < 4; round++) inverse = Math.imul(inverse, 2 - Math.imul(odd, inverse));
  return inverse >>> 0;
}

function constantsFor(device: GPUDevice, { dim, up }: GpuBackend['scene']): Constants {
  return {
    ...shapeConstants(up),
    DIM: dim,
    ...floats({ ...BLUR_NUMBERS, ...LEVEL_NUMBERS, ...VERTEX_NUMBERS, ...VOLUME_NUMBERS, ...WALL_NUMBERS }),
    ...floats({ REACH: reachOf(dim), TRUSTED_WEIGHT }),
    ...unsigned({
      ...MIXERS,
      FIRST_UNMIXER: inverseOf(MIXERS.FIRST_MIXER),
      SECOND_UNMIXER: inverseOf(MIXERS.SECOND_MIXER),
    }),
    ...unsigned({ SIDE: blockSide(dim), KEY_BITS: keyBits(dim), CELL: CELL_STEPS, MIDDLE_CELL: GRID_CELLS / 2 }),
    ...unsigned({ ...WALL_FLAGS, ...enumerate(BLUR_SOURCES), THREADS: threadsFor(device), MOST_PROBES, NONE, RETIRED }),
  };
}

const OF_NODES = [
  'clear',
  'list',
  'clear nodes',
  'blur',
  'level',
  'volume',
  'count',
  'contour',
  'motion to vertices',
] as const;
const OF_PARTICLES = ['activate', 'splat', 'thin', 'motion to nodes'] as const;
/** Only a scene that has attributes compiles these. */
const OF_ATTRIBUTES = [
  'clear attributes',
  'attribute ranges',
  'attributes to nodes',
  'attributes to vertices',
] as const;
/** These are switched when code adds a collider that needs more. */
export const OF_COLLIDERS = ['broad phase', 'walls', 'vertices'] as const;

export type KernelName = (typeof OF_NODES | typeof OF_PARTICLES | typeof OF_ATTRIBUTES | typeof OF_COLLIDERS)[number];
export type Kernels = Record<KernelName, Kernel>;

const CONDITIONS: Partial<Record<KernelName, KernelOptions['conditions']>> = {
  clear: { INSERTS: true },
  activate: { INSERTS: true },
  list: { WRITES_BLOCKS: true },
  'broad phase': { WRITES_BLOCKS: true },
  contour: { WRITES_BLOCKS: true },
  thin: { THIN: true },
  'attribute ranges': { MEASURES: true },
};

/** Of the kernels that are a variant of another. */
const FILES: Partial<Record<KernelName, KernelName>> = { thin: 'splat', 'attribute ranges': 'attributes to nodes' };

export function compileKernels({ device, storage, scene }: GpuBackend): Promise<Kernels> {
  const { positions, velocities, materials, affine, attributes } = storage.columns.first;
  const sources = { ...SOURCES, 'mpm/shards.wgsl': shardModule(storage.shards) };
  const constants = { POSITIONS: positions, VELOCITIES: velocities, MATERIALS: materials, AFFINE: affine };
  const numbers = unsigned({
    ATTRIBUTES: attributes,
    NUMBERS: storage.columns.widths.attributes,
    MAX_ATTRIBUTE_NUMBERS,
  });
  const compile = (names: readonly KernelName[], more: Partial<KernelOptions> = {}): [string, Promise<Kernel>][] =>
    names.map((name) => [
      name,
      Kernel.create(device, {
        label: `surface: ${name}`,
        root: `surface/${(FILES[name] ?? name).replaceAll(' ', '_')}.wgsl`,
        sources: more.sources ?? SOURCES,
        constants: { ...constantsFor(device, scene), ...more.constants },
        conditions: { ...CONDITIONS[name], ...more.conditions },
      }),
    ]);
  const kernels = [
    ...compile(OF_COLLIDERS, { conditions: samplingFor(scene) }),
    ...compile(OF_NODES),
    ...compile(OF_PARTICLES, { sources, constants }),
    ...compile(scene.attributes.length > 0 ? OF_ATTRIBUTES : [], { sources, constants: { ...constants, ...numbers } }),
  ];
  return allOf(Object.fromEntries(kernels)) as Promise<Kernels>;
}
