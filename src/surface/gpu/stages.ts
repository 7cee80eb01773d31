// The dispatches of one build, in order.
import type { GpuBackend } from '../../backends/gpu/backend.ts';
import { BlurPassLayout } from '../../generated/surface.ts';
import { isSoftware, threadsFor } from '../../gpu/device.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { packStruct } from '../../gpu/struct.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { PrefixSumWorkspace } from '../../primitives/index.ts';
import { blockSide } from '../blocks.ts';
import { blursFor, type BlurPass } from '../blur.ts';
import type { Settings } from '../settings.ts';
import { BLUR_SOURCES, type KernelName, type Kernels } from './kernels.ts';
import { attributeBuffers, type SurfaceStorage } from './storage.ts';

/** Workgroups loop, and this many fill a large GPU. On a software driver, each costs even if it leaves at once. */
const MOST_WORKGROUPS = { hardware: 16_384, software: 8 };

/** Nodes that a thread of the blur takes. */
const BLURRED_ROW = 8;

export function bindStages(
  backend: GpuBackend,
  kernels: Kernels,
  settings: Settings,
  storage: SurfaceStorage,
  workspace: PrefixSumWorkspace,
): Stage[] {
  const { buffers, capacity } = storage;
  const { dim } = settings;
  const group = threadsFor(backend.device);
  const most = MOST_WORKGROUPS[isSoftware(backend.device) ? 'software' : 'hardware'];
  /** `roles` gives the buffers that a kernel knows by another name. */
  const run = (name: KernelName, threads: number, roles: Record<string, string> = {}): Stage => {
    const renamed = Object.fromEntries(Object.entries(roles).map(([role, own]) => [role, buffers[own]]));
    return bindStage(
      kernels[name],
      { ...backend.storage.buffers, ...buffers, ...renamed },
      Math.min(threads / group, most),
    );
  };
  const scan = (input: string, output: string): Stage => {
    const options = { input: buffers[input], output: buffers[output], count: buffers[input].size / 4, workspace };
    return { label: 'surface: scan', ...backend.kernels.scan.bind(options) };
  };
  const rows = backend.storage.capacity.particles;
  const slots = buffers.table.size / 4;
  const { blocks, vertices } = capacity;
  const groups = blocks * group;
  const nodes = blocks * blockSide(dim) ** dim;
  const blurs = blursFor(settings);
  const blur = (passes: BlurPass[], from: string, holds: (typeof BLUR_SOURCES)[number], to: string): Stage[] =>
    passes.map((pass, at) => {
      const taps = Array.from({ length: 3 * BLURRED_ROW }, (_, tap) => pass.taps[Math.abs(tap - BLURRED_ROW)] ?? 0);
      const reach = 4 * Math.ceil((pass.taps.length - 1) / 4);
      const fields = { ...pass, taps, reach, source: BLUR_SOURCES.indexOf(at === 0 ? holds : 'fill') };
      const uniform = `blur ${from} ${at}`;
      if (!buffers[uniform]) storage.setUniform(uniform, packStruct(BlurPassLayout, fields));
      const round = [at === 0 ? from : to, 'ping', ...(dim === 3 ? ['pong'] : []), to];
      const [source, blurred] = round.slice(at % dim);
      return run('blur', nodes / BLURRED_ROW, { blur: uniform, source, blurred, lacking: at === 0 ? 'wider' : source });
    });
  const carry = (): Stage[] => [
    run('clear attributes', nodes),
    run('attribute ranges', rows),
    run('attributes to nodes', settings.numbers * rows),
    ...attributeBuffers(settings).map(([values]) =>
      run('attributes to vertices', vertices, { edges: 'materials', values, taken: `${values} numbers` }),
    ),
  ];
  return [
    run('clear', slots),
    run('activate', rows),
    scan('occupied', 'ranks'),
    run('list', slots),
    // What thin material lacks is needed only before the wide blurs.
    run('clear nodes', nodes, { lacking: 'wider' }),
    run('broad phase', 4 * blocks),
    run('walls', nodes),
    run('splat', 3 * rows, { sums: 'volumes' }),
    ...blur(blurs.narrow, 'volumes', 'sums', 'fill'),
    run('thin', rows, { sums: 'wider' }),
    ...blur(blurs.narrow, 'volumes', 'sums', 'fill'),
    ...blur(blurs.wide, 'fill', 'sharpened fill', 'wide'),
    ...blur(blurs.wide, 'wide', 'fill', 'wider'),
    run('level', groups, { levels: 'ping' }),
    run('volume', nodes, { levels: 'ping', field: 'pong' }),
    run('count', groups, { field: 'pong', voxels: 'ping' }),
    scan('counts', 'offsets'),
    run('contour', nodes, { voxels: 'ping', edges: 'materials', draw_arguments: 'drawArguments' }),
    run('vertices', vertices, { field: 'pong', edges: 'materials' }),
    run('motion to nodes', (dim + 1) * rows),
    ...(settings.numbers > 0 ? carry() : []),
    run('motion to vertices', vertices),
  ];
}
