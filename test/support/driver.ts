// Finds or fetches a software Vulkan driver, so that the real shaders run on a machine with no GPU.
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { probeAdapter } from '../../src/node/probe.ts';
import { CACHE, isOnPath, librariesIn, run, unpackDebian } from './fetching.ts';

interface DriverSource {
  name: string;
  /** The program that fetches it. */
  client: string;
  description: string;
  /** Fills `folder`, and gives the paths of the driver and of a Vulkan loader. */
  fetch(folder: string): { driver: string; loader: string };
}

const lavapipe: DriverSource = {
  name: 'lavapipe',
  client: 'micromamba',
  description: "lavapipe, from conda-forge's mesa-lavapipe",
  fetch(folder) {
    const prefix = join(folder, 'prefix');
    run(folder, 'micromamba', 'create', '-y', '-p', prefix, '-c', 'conda-forge', 'mesa-lavapipe', 'libvulkan-loader');
    return { driver: join(prefix, 'lib/libvulkan_lvp.so'), loader: join(prefix, 'lib/libvulkan.so.1') };
  },
};

// Debian 12's own lavapipe is too old for Dawn.
const swiftshader: DriverSource = {
  name: 'swiftshader',
  client: 'apt-get',
  description: "SwiftShader, from Debian's chromium-common",
  fetch(folder) {
    unpackDebian(folder, 'download', 'chromium-common', 'libvulkan1');
    return {
      driver: join(folder, 'usr/lib/chromium/libvk_swiftshader.so'),
      loader: join(librariesIn(folder), 'libvulkan.so.1'),
    };
  },
};

/** The variables that select a driver, which is fetched unless it is in the cache. */
function install(source: DriverSource): Record<string, string> {
  const folder = join(CACHE, source.name);
  const manifest = join(folder, 'icd.json');
  // The loader has a folder to itself, so that no other library of the system is shadowed.
  const loaderFolder = join(folder, 'loader');
  if (!existsSync(manifest)) {
    console.log(`No WebGPU adapter here. Fetching ${source.description}, into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(loaderFolder, { recursive: true });
    const { driver, loader } = source.fetch(folder);
    copyFileSync(loader, join(loaderFolder, 'libvulkan.so.1'));
    const icd = { file_format_version: '1.0.0', ICD: { library_path: driver, api_version: '1.3.0' } };
    writeFileSync(manifest, JSON.stringify(icd));
  }
  return {
    VK_ICD_FILENAMES: manifest,
    VK_DRIVER_FILES: manifest,
    LD_LIBRARY_PATH: [loaderFolder, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter),
    // Mesa complains on every start when this is unset.
    XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? folder,
  };
}

/** Changes `process.env` so that processes started from now on find a WebGPU adapter, or throws. */
export function ensureAdapter() {
  if (probeAdapter()) return;
  const failures: string[] = [];
  // Lavapipe first: it is several times faster.
  for (const source of process.platform === 'linux' ? [lavapipe, swiftshader] : []) {
    if (!isOnPath(source.client)) {
      failures.push(`${source.name}: ${source.client} is not on the PATH.`);
      continue;
    }
    try {
      const env = install(source);
      if (!probeAdapter({ ...process.env, ...env }))
        throw new Error(`Dawn refused it. Delete ${CACHE} to fetch it again.`);
      Object.assign(process.env, env);
      console.log(`Running the shaders on a software driver: ${source.description}.`);
      return;
    } catch (error) {
      failures.push(`${source.name}: ${(error as Error).message}`);
    }
  }
  throw new Error(
    ['The tests need a WebGPU adapter and found none: see "Adapters" in docs/cli.md.', ...failures].join('\n'),
  );
}
