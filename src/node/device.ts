import { checkOptions } from '../arguments.ts';
import { SiltError } from '../errors.ts';
import { readbacks } from '../gpu/buffers.ts';
import { requestBestDevice } from '../gpu/device.ts';
import { pauseUntil } from './pause.ts';

const HOW_TO_GET_AN_ADAPTER = `No WebGPU adapter was found.
  With a GPU: update its driver. Linux also needs the Vulkan loader (apt install libvulkan1), and a container on an
    NVIDIA host needs NVIDIA_DRIVER_CAPABILITIES=all.
  Without one: install a software Vulkan driver and name it in VK_ICD_FILENAMES. On Debian:
    apt install libvulkan1 chromium-common
    export VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json
  Or use the CPU backend, which needs neither: CpuSimulation, or --backend cpu.`;

/** The options of `openDevice`. */
export interface DeviceOptions {
  /** Part of the name of the adapter to use. By default `SILT_ADAPTER`, or else the fastest adapter. */
  adapter?: string;
}

// Node crashes if one of these is collected while a device lives.
const instances = new Map<string, GPU>();

async function requestAdapter(name: string): Promise<GPUAdapter | null> {
  const { create, globals } = await import('webgpu').catch((cause: Error) => {
    throw new SiltError('no-adapter', `Dawn, which gives Node its WebGPU, did not load: ${cause.message}`, { cause });
  });
  Object.assign(globalThis, globals);
  readbacks.onWait = pauseUntil;
  if (!instances.has(name)) {
    instances.set(name, create(['disable-dawn-features=timestamp_quantization', ...(name ? [`adapter=${name}`] : [])]));
  }
  return instances.get(name)!.requestAdapter({ powerPreference: 'high-performance' });
}

/** Dawn lists its adapters only in the error for a name that matches none. */
function namesIn(error: Error): string[] {
  return Array.from(error.message.matchAll(/name: '(.*)'/g), ([, name]) => name);
}

export function adapterNames(): Promise<string[]> {
  return requestAdapter('(none)').then(() => [], namesIn);
}

export async function openAdapter({
  adapter: name = process.env.SILT_ADAPTER ?? '',
}: DeviceOptions = {}): Promise<GPUAdapter> {
  const adapter = await requestAdapter(name).catch((cause: Error) => {
    const known = namesIn(cause).map((other) => `"${other}"`);
    if (known.length === 0) throw cause;
    throw new SiltError('invalid-argument', `No adapter has "${name}" in its name. There is ${known.join(', ')}.`, {
      cause,
    });
  });
  if (!adapter) throw new SiltError('no-adapter', HOW_TO_GET_AN_ADAPTER);
  return adapter;
}

/** A device with the adapter's best limits, and with subgroups and timestamps where it has them. */
export async function openDevice(options: DeviceOptions = {}): Promise<GPUDevice> {
  checkOptions('options', options, { adapter: 'string' });
  return requestBestDevice(await openAdapter(options));
}
