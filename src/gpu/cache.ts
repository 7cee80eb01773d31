// Keeps what a device has compiled, so that a later simulation with the same shaders starts at once.

/** An editor that tries one custom material after another must not keep them all. */
const KEPT_SOURCES = 32;

type Sources = Readonly<Record<string, string>>;
type Compiled = Map<string, Promise<unknown>>;

/** For each device, with the longest unused first. */
const devices = new WeakMap<GPUDevice, { sources: Sources; compiled: Compiled }[]>();

/** The texts are long, but most are the very same strings, which compare at once. */
function areEqual(a: Sources, b: Sources): boolean {
  const paths = Object.keys(a);
  return paths.length === Object.keys(b).length && paths.every((path) => a[path] === b[path]);
}

function compiledFrom(device: GPUDevice, sources: Sources): Compiled {
  const kept = devices.get(device) ?? [];
  const entry = kept.findLast((each) => areEqual(each.sources, sources)) ?? { sources, compiled: new Map() };
  devices.set(device, [...kept.filter((each) => each !== entry), entry].slice(-KEPT_SOURCES));
  return entry.compiled;
}

/** `choices` is all else that the result depends on, as JSON can hold it. A failure is not kept. */
export function compileOnce<T>(
  device: GPUDevice,
  sources: Sources,
  choices: unknown,
  compile: () => Promise<T>,
): Promise<T> {
  const compiled = compiledFrom(device, sources);
  const key = JSON.stringify(choices);
  if (!compiled.has(key)) {
    const result = compile();
    compiled.set(key, result);
    result.catch(() => compiled.delete(key));
  }
  return compiled.get(key) as Promise<T>;
}
