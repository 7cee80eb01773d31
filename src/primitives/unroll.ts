/** The packed library's shaders have no spaces. */
const COUNTING_LOOP = /for ?\(var (\w+) ?= ?0u; ?\1 ?< ?(\w+); ?\1\+\+\) ?\{/g;

/** The index just past the brace that closes the block whose body starts at `start`. */
function blockEnd(source: string, start: number): number {
  let end = start;
  for (let depth = 1; depth > 0 && end < source.length; end++) {
    if (source[end] === '{') depth++;
    if (source[end] === '}') depth--;
  }
  return end;
}

/**
 * Writes out each loop `for (var k = 0u; k < NAME; k++)` whose bound is in `bounds`. Such a loop must not break or
 * continue. WGSL has no way to ask for this, and a driver that keeps the loop keeps the arrays that it indexes in
 * memory and not in registers, which makes the scan and the sort take up to twice as long.
 */
export function unroll(source: string, bounds: Record<string, number>): string {
  for (const { 0: header, 1: counter, 2: bound, index } of source.matchAll(COUNTING_LOOP)) {
    if (!Object.hasOwn(bounds, bound)) continue;
    const start = index + header.length;
    const end = blockEnd(source, start);
    const body = unroll(source.slice(start, end), bounds);
    const copies = Array.from({ length: bounds[bound] }, (_, k) => `{ const ${counter} = ${k}u; ${body}`);
    return source.slice(0, index) + copies.join('\n') + unroll(source.slice(end), bounds);
  }
  return source;
}
