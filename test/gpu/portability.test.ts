import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const folder = new URL('../../shaders/', import.meta.url);
const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.wgsl'));

/** Those to a local that was declared as a vector or matrix. */
function variableLaneWrites(source: string) {
  return source
    .split(/^fn /m)
    .flatMap((body) =>
      Array.from(body.matchAll(/var (\w+)(?::| =) (?:vec|mat)\d/g)).flatMap(
        ([, name]) =>
          body.match(
            new RegExp(`(?<![.\\w])${name}(\\[\\d\\])?\\[[^\\]]*[a-z][^\\]]*\\][\\w.[\\]]* [-+*&|]?= `, 'g'),
          ) ?? [],
      ),
    );
}

test('no shader writes to a vector by a variable index, which FXC refuses', () => {
  expect(variableLaneWrites('fn f() { var v = vec3f(0); v[0] = 1; v[axis] += 1; }')).toEqual(['v[axis] += ']);
  for (const file of files) expect(variableLaneWrites(readFileSync(new URL(file, folder), 'utf8')), file).toEqual([]);
});
