// Work on the particles that is submitted at once, between two frames.
import { NewParticlesLayout, ProbeSumsLayout } from '../../generated/mpm.ts';
import { createStorage, uploadStorage, type BufferLike } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import type { Kernel } from '../../gpu/kernel.ts';
import { unpackStruct } from '../../gpu/struct.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import { mapNames } from '../../math/records.ts';
import { isDerived, type AttributeName, type Columns, type NewParticles } from '../../mpm/attributes.ts';
import type { Timing } from '../../mpm/cfl.ts';
import type { Region } from '../../scene/regions.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { Arrival, Backend } from '../backend.ts';
import { materialSlots } from './capacity.ts';
import { readStatus } from './counters.ts';
import type { Kernels } from './kernels.ts';
import { packNewParticles } from './particles.ts';
import { packRegions } from './pieces.ts';
import { unpackProbe } from './probes.ts';
import { workgroupsFor } from './stages.ts';
import { regionBuffers, type Storage } from './storage.ts';

const PROBE_WORKGROUPS = 128;

/** What this needs of the backend. */
export interface Host {
  scene: ResolvedScene;
  storage: Storage;
  kernels: Kernels;
  uniforms: GPUBindGroup;
  pass?: GPUComputePassEncoder;
  /** If the dispatches change particles, the view is filled again. Gives the timing that their uniforms hold. */
  submit(dispatches: Stage[], changes?: boolean): Timing;
}

/** Frees a buffer that work between frames has used, once that is sure to have been submitted. */
export function release({ storage, pass }: Host, buffer: GPUBuffer): void {
  if (pass) storage.discard(buffer);
  else buffer.destroy();
}

export function overRows(
  { kernels, storage }: Host,
  kernel: keyof Kernels['onDemand'] | Kernel,
  own: Record<string, BufferLike> = {},
  mostWorkgroups = Infinity,
): Stage {
  const workgroups = Math.min(workgroupsFor(storage).rows, mostWorkgroups);
  return bindStage(
    typeof kernel === 'string' ? kernels.onDemand[kernel] : kernel,
    { ...storage.buffers, ...own },
    workgroups,
  );
}

/** The tensor takes the columns that the other derived fields have, so it is worked out once their copies are queued. */
export async function readWithStresses<Name extends AttributeName>(
  host: Host,
  names: readonly Name[],
  read: (names: readonly Name[]) => Promise<Columns<Name>>,
): Promise<Columns<Name>> {
  const [others, tensors] = [false, true].map((wanted) => names.filter((name) => (name === 'stresses') === wanted));
  if (others.some(isDerived)) host.submit([overRows(host, 'stress')]);
  const reading = read(others);
  if (tensors.length === 0) return reading;
  host.submit([overRows(host, 'stressTensor')]);
  return Object.assign(...(await Promise.all([reading, read(tensors)])));
}

function uploadRegions({ scene, storage }: Host, regions: readonly Region[]): Record<string, GPUBuffer> {
  const packed = packRegions(scene, regions);
  return mapNames(['region_pieces', 'shape_data'] as const, (name) =>
    uploadStorage(storage.device, name, packed[name]),
  );
}

export async function readProbes(host: Host, regions?: readonly Region[]): ReturnType<Backend['probe']> {
  const { scene, storage } = host;
  const probes = regions ?? scene.probes;
  const bytes = probes.length * materialSlots(scene) * ProbeSumsLayout.size;
  const sums = createStorage(storage.device, 'probe sums', bytes);
  const own = regions && uploadRegions(host, regions);
  const buffers = { ...(own ?? regionBuffers(storage.buffers, 'probes')), probe_sums: sums };
  const { speedLimit } = host.submit([overRows(host, own ? 'energy' : 'probe', buffers, PROBE_WORKGROUPS)]);
  const reads = [storage.reader.read([sums]), readStatus(storage)] as const;
  for (const buffer of [sums, ...Object.values(own ?? {})]) buffer.destroy();
  const [[summed], { counters }] = await Promise.all(reads);
  return { time: counters.time, sums: probes.map((_, at) => unpackProbe(scene, summed, at, speedLimit)) };
}

export async function appendParticles(
  host: Host,
  particles: NewParticles,
  arrival: Arrival,
): ReturnType<Backend['append']> {
  const { storage, kernels } = host;
  if (particles.ids[0].length > storage.capacity.room) return undefined;
  const buffer = uploadStorage(storage.device, 'new particles', packNewParticles(storage, particles, arrival));
  const count = bindStage(kernels.onDemand.countAppended, { ...storage.buffers, new_particles: buffer }, 1);
  host.submit([overRows(host, 'append', { new_particles: buffer }), count], true);
  const read = !arrival.withholds && storage.reader.read([{ buffer, size: NewParticlesLayout.size }]);
  release(host, buffer);
  if (!read) return undefined;
  const { accepted, firstId } = unpackStruct(NewParticlesLayout, (await read)[0]);
  return accepted ? firstId : undefined;
}

/** Lists their rows in `taken`, if that is given. */
export function removeParticles(host: Host, region: Region, taken?: GPUBuffer): void {
  const buffers = uploadRegions(host, [region]);
  host.submit([overRows(host, taken ? 'take' : 'remove', { ...buffers, ...(taken && { taken }) })], true);
  for (const buffer of Object.values(buffers)) release(host, buffer);
}
