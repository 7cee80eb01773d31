import { SiltError } from '../errors.ts';
import { CpuSimulation, Simulation } from '../index.ts';
import { openDevice } from '../node/device.ts';
import { probeAdapter } from '../node/probe.ts';
import type { ResolvedScene } from '../scene/resolved.ts';
import type { Scene } from '../scene/schema.ts';
import type { BaseSimulation } from '../simulation/base.ts';
import { materialWithoutTwin } from '../simulation/cpu.ts';
import { showingProgress } from './progress.ts';

export interface BackendOptions {
  backend: 'auto' | 'gpu' | 'cpu';
  adapter?: string;
}

export interface AdapterReport {
  name: string;
  vendor: string;
  driver: string;
  software: boolean;
}

export interface Backend {
  kind: 'gpu' | 'cpu';
  adapter: AdapterReport | null;
  /** For people, with the reason if `auto` chose the CPU. */
  description: string;
  simulator: BaseSimulation;
  close(): void;
}

export function describeAdapter({ device, vendor, description, isFallbackAdapter }: GPUAdapterInfo): AdapterReport {
  return { name: device.replace(/-$/, ''), vendor, driver: description, software: isFallbackAdapter };
}

export function adapterLabel({ name, software }: AdapterReport): string {
  return software ? `${name} (software)` : name;
}

async function openCpu(scene: Scene, description: string): Promise<Backend> {
  const simulator = await showingProgress((observer) => CpuSimulation.observed(scene, observer));
  return { kind: 'cpu', adapter: null, description, simulator, close: () => simulator.destroy() };
}

async function openGpu(scene: Scene, name?: string): Promise<Backend> {
  const device = await openDevice({ adapter: name });
  const adapter = describeAdapter(device.adapterInfo);
  try {
    const simulator = await showingProgress((observer) => Simulation.observed(device, scene, observer));
    const close = (): void => {
      simulator.destroy();
      device.destroy();
    };
    return { kind: 'gpu', adapter, description: `the GPU backend, ${adapterLabel(adapter)}`, simulator, close };
  } catch (error) {
    device.destroy();
    throw error;
  }
}

export function openBackend(scene: ResolvedScene, { backend, adapter }: BackendOptions): Promise<Backend> {
  if (backend === 'cpu') {
    if (adapter)
      throw new SiltError('invalid-argument', '--adapter chooses a GPU, so it cannot go with --backend cpu.');
    return openCpu(scene.input, 'the CPU backend');
  }
  const wantsGpu = backend === 'gpu' || adapter || process.env.SILT_ADAPTER;
  const found = wantsGpu ? undefined : probeAdapter();
  if (wantsGpu || found === 'hardware') return openGpu(scene.input, adapter);
  const wgslOnly = materialWithoutTwin(scene);
  if (wgslOnly === undefined) return openCpu(scene.input, 'the CPU backend (no hardware GPU was found)');
  console.error(`materials.${wgslOnly} has no CPU twin, so it needs the GPU backend, if only on a software adapter.`);
  return openGpu(scene.input);
}
