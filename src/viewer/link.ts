// The address's fragment: a scene's name, and after a slash its text if that has been changed.
import { fromByteArray, toByteArray } from 'base64-js';
import { INPUT_LIMITS } from '../io/read/input.ts';

const bytesOf = async (stream: ReadableStream): Promise<Uint8Array> =>
  new Uint8Array(await new Response(stream).arrayBuffer());

export async function fragmentFor(name: string, text?: string): Promise<string> {
  const packed = text && (await bytesOf(new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'))));
  return `#${encodeURIComponent(name)}${packed ? `/${fromByteArray(packed).replaceAll('+', '-').replaceAll('/', '_')}` : ''}`;
}

/** A short link could unpack to gigabytes. */
function limited(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(chunk, controller) {
      if ((total += chunk.length) > INPUT_LIMITS.sceneBytes) throw new Error('it is too large');
      controller.enqueue(chunk);
    },
  });
}

export async function readFragment(fragment: string): Promise<{ name: string; text?: string }> {
  const [name, packed] = fragment.slice(1).split('/');
  try {
    if (!packed) return { name: decodeURIComponent(name) };
    const unpacked = new Blob([toByteArray(packed).slice()]).stream().pipeThrough(new DecompressionStream('deflate'));
    return { name: decodeURIComponent(name), text: await new Response(unpacked.pipeThrough(limited())).text() };
  } catch (cause) {
    throw new Error('This link is damaged, cut short or too large. Ask for it again, or choose a scene.', { cause });
  }
}
