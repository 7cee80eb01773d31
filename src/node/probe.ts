import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const PROBE = `const gpu = (await import(process.argv[1])).create([]);
const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
if (adapter) console.log(adapter.info.isFallbackAdapter ? 'software' : 'hardware');`;

/**
 * The kind of adapter that a process with this environment gets, if any. A child process finds out, because drivers
 * that Dawn cannot use print errors or crash, and because Vulkan reads its environment only once.
 */
export function probeAdapter(env: NodeJS.ProcessEnv = process.env): 'hardware' | 'software' | undefined {
  const dawn = pathToFileURL(createRequire(import.meta.url).resolve('webgpu')).href;
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '--eval', PROBE, dawn], { env });
  return /^(hardware|software)$/m.exec(String(stdout))?.[0] as 'hardware' | 'software' | undefined;
}
