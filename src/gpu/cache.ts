// Keeps what a device has compiled, so that a later simulation with the same shaders starts at once.

/** An editor that tries one custom material after another must not keep them all. */
const KEPT_SOURCES = 32;

type Compiled = Map<string, Promise<unknown>>;

const devices = new WeakMap<GPUDevice, Map<string, Compiled>>();
/** Many kernels share one set of sources, which is long. */
const texts = new WeakMap<object, string>();

function compiledFrom(device: GPUDevice, sources: object): Compiled {
  if (!devices.has(device)) devices.set(device, new Map());
  if (!texts.has(sources)) texts.set(sources, JSON.stringify(sources));
  const [kept, text] = [devices.get(device)!, texts.get(sources)!];
  const compiled = kept.get(text) ?? new Map();
  // A map lists its keys as they were set, so the first is the longest unused.
  kept.delete(text);
  kept.set(text, compiled);
  if (kept.size > KEPT_SOURCES) kept.delete(kept.keys().next().value!);
  return compiled;
}

/** `choices` is all else that the result depends on, as JSON can hold it. A failure is not kept. */
export function compileOnce<T>(
  device: GPUDevice,
  sources: object,
  choices: unknown,
  compile: () => Promise<T>,
): Promise<T> {
  const [compiled, key] = [compiledFrom(device, sources), JSON.stringify(choices)];
  if (!compiled.has(key)) {
    const result = compile();
    compiled.set(key, result);
    result.catch(() => compiled.delete(key));
  }
  return compiled.get(key) as Promise<T>;
}
