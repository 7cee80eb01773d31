// scene.schema.json is the schema as released. Every scene that it accepts must stay valid.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { readJson, useScratchFolder } from '../cli/harness.ts';

useScratchFolder();

const LOWER = ['minimum', 'exclusiveMinimum', 'minItems', 'minLength', 'minProperties'];
const UPPER = ['maximum', 'exclusiveMaximum', 'maxItems', 'maxLength', 'maxProperties'];
const NESTED = ['items', 'additionalProperties', 'propertyNames'];
const NOTES = ['title', 'description', '$schema', 'allowComments', 'allowTrailingCommas', 'default'];

const formsOf = (schema) => (schema.oneOf ?? schema.anyOf)?.flatMap(formsOf) ?? [schema];
const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined);

/** Whether `keyword` of the new form allows all that the old form did. One that is not known here must not change. */
function allows(old, next, keyword: string) {
  const [before, now] = [old[keyword], next[keyword]];
  if (LOWER.includes(keyword)) return now <= (before ?? (keyword === 'minimum' ? old.exclusiveMinimum : undefined));
  if (UPPER.includes(keyword)) return now >= (before ?? (keyword === 'maximum' ? old.exclusiveMaximum : undefined));
  if (keyword === 'required') return now.every((name) => before?.includes(name));
  if (keyword === 'enum' || keyword === 'const') return valuesOf(old)?.every((value) => valuesOf(next).includes(value));
  if (keyword === 'type' && before === 'integer' && now === 'number') return true;
  return [...NOTES, ...NESTED, 'properties'].includes(keyword) || isDeepStrictEqual(before, now);
}

function lossesOfForm(old, next, path: string): string[] {
  const tightened = Object.keys(next).filter((keyword) => !allows(old, next, keyword));
  if ('default' in old && !isDeepStrictEqual(old.default, next.default)) tightened.push('default');
  return [
    ...tightened.map((keyword) => `${path}: ${keyword} was ${old[keyword]}, and is ${next[keyword]}`),
    ...Object.keys(old.properties ?? {}).flatMap((name) =>
      losses(old.properties[name], next.properties?.[name], `${path}.${name}`),
    ),
    ...NESTED.flatMap((keyword) => (keyword in next ? losses(old[keyword] ?? {}, next[keyword], `${path}.*`) : [])),
  ];
}

/** What `next` has lost of `old`. Each old form of a union is compared with the new form nearest to it. */
function losses(old, next, path: string): string[] {
  if (old === false) return [];
  if (!next) return [`${path}: is gone`];
  return formsOf(old).flatMap((form) =>
    formsOf(next)
      .map((other) => lossesOfForm(form, other, path))
      .reduce((least, found) => (found.length < least.length ? found : least)),
  );
}

test('the JSON Schema has lost no field or value, requires nothing new and has no tighter bound', () => {
  const script = ['--import', 'tsx', 'src/build/json-schema.ts', resolve('schema.json')];
  execFileSync(process.execPath, script, { cwd: fileURLToPath(new URL('../..', import.meta.url)) });
  const released = readJson(fileURLToPath(new URL('scene.schema.json', import.meta.url)));
  expect([...new Set(losses(released, readJson('schema.json'), 'scene'))]).toEqual([]);
});
