// Spreads what one binding cannot hold over several buffers.
import { SiltError } from '../../errors.ts';
import { maxStorageBytes } from '../../gpu/buffers.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { initialCapacity, tileBytes } from './capacity.ts';
import { columnLayout } from './columns.ts';

const MOST_SHARDS = { particles: 4, binned: 4, sums: 4 };
/** The storage bindings that a kernel has beside the columns, with one buffer of sums. */
const OTHER_BINDINGS = 6;

/** The names of each array's buffers in the shaders, and the columns or the tiles' sums that one buffer holds. */
export type Shards = Record<keyof typeof MOST_SHARDS, string[]> & Record<'columns' | 'tiles', number>;

function shardNames(array: keyof typeof MOST_SHARDS, length: number): string[] {
  return Array.from({ length }, (_, shard) => (shard === 0 ? array : `${array}_${shard}`));
}

function spread(
  device: GPUDevice,
  scene: ResolvedScene,
  rows: number,
): Record<'columns' | 'particles' | 'binned' | 'bindable', number> {
  const { counts } = columnLayout(scene);
  const columns = Math.min(Math.floor(maxStorageBytes(device) / (4 * rows)), 64);
  const [particles, binned] = [counts.particles, counts.binned].map((count) => Math.ceil(count / columns));
  const bindable = device.limits.maxStorageBuffersPerShaderStage - OTHER_BINDINGS;
  return { columns, particles, binned, bindable };
}

export function fitsDevice(device: GPUDevice, scene: ResolvedScene, rows: number): boolean {
  const { particles, binned, bindable } = spread(device, scene, rows);
  return particles <= MOST_SHARDS.particles && binned <= MOST_SHARDS.binned && particles + binned <= bindable;
}

export function shardsFor(device: GPUDevice, scene: ResolvedScene, rows: number): Shards {
  const { columns, particles, binned, bindable } = spread(device, scene, rows);
  const limit = maxStorageBytes(device);
  if (!fitsDevice(device, scene, rows)) {
    const { counts } = columnLayout(scene);
    const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;
    const need = `${rows.toLocaleString('en')} particles need ${mebibytes(4 * counts.particles * rows)}`;
    const room = `${mebibytes(limit)} to a buffer and ${bindable + OTHER_BINDINGS} buffers to a kernel`;
    const advice = 'Ask the adapter for higher limits, or raise cellSize.';
    throw new SiltError('limit-exceeded', `${need}, and this device binds ${room}. ${advice}`);
  }
  const tiles = Math.floor(limit / tileBytes(scene.dim));
  // The kernels are compiled for their buffers, so there must be enough now for the table to double once.
  const wanted = Math.ceil((2 * initialCapacity(scene, rows).tiles) / tiles);
  const sums = shardNames('sums', Math.min(wanted, MOST_SHARDS.sums, 1 + bindable - particles - binned));
  return { columns, tiles, particles: shardNames('particles', particles), binned: shardNames('binned', binned), sums };
}

/** The first binding of the shards; those of the shipped shaders lie below it. */
const FIRST_BINDING = 40;

/** The shader module that declares the buffers, with `NAME_at` and `set_NAME` for each array. */
export function shardModule(shards: Shards): string {
  let binding = FIRST_BINDING;
  const arrays = (['particles', 'binned', 'sums'] as const).map((array) => {
    const [type, each] = array === 'sums' ? ['vec4i', shards.tiles] : ['u32', shards.columns];
    const inShard = (use: (element: string) => string): string =>
      shards[array].reduce((rest, name, shard) => {
        const action = use(`${name}[(item - ${shard * each}) * stride + index]`);
        return shard === 0 ? action : `if item >= ${shard * each} { ${action} } ${rest}`;
      }, '');
    const declarations = shards[array].map((name) => {
      const declare = (access: string): string =>
        `@group(0) @binding(${binding}) var<storage, ${access}> ${name}: array<${type}>;`;
      binding++;
      return `${name === 'sums' ? `@if(UPDATES_GRID) ${declare('read')} @else` : ''} ${declare('read_write')}`;
    });
    return `${declarations.join('\n')}
      fn ${array}_at(item: u32, stride: u32, index: u32) -> ${type} { ${inShard((element) => `return ${element};`)} }
      fn set_${array}(item: u32, stride: u32, index: u32, value: ${type}) { ${inShard((element) => `${element} = value; return;`)} }`;
  });
  return arrays.join('\n');
}
