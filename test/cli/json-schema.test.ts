import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/io/read/json.ts';
import { shippedScenes } from '../../src/node/load-scene.ts';
import { SIMS_FOLDER } from '../../src/node/package.ts';
import { PUDDLE, readJson, useScratchFolder } from './harness.ts';

useScratchFolder();

test('the JSON Schema accepts the shipped scenes and catches mistakes', async () => {
  const script = ['--import', 'tsx', 'src/build/json-schema.ts', resolve('schema.json')];
  execFileSync(process.execPath, script, { cwd: fileURLToPath(new URL('../..', import.meta.url)) });
  const fits = new Ajv({ strict: false }).compile(readJson('schema.json'));
  for (const name of await shippedScenes()) {
    expect(fits(parseJson({ name, bytes: readFileSync(join(SIMS_FOLDER, `${name}.json`)) })), name).toBe(true);
  }
  const changes = [{ $schema: 'schema.json' }, { cellsize: 1 }, { gravity: [0, -9, 0] }, { cellSize: -1 }];
  expect(changes.map((change) => fits({ ...PUDDLE, ...change }))).toEqual([true, false, false, false]);
});
