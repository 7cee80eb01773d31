import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { suggest } from '../arguments.ts';
import { show, SiltError } from '../errors.ts';

type Issue = z.core.$ZodRawIssue;

const MOST_FAULTS_SHOWN = 8;
const TYPE_NAMES: Record<string, string> = {
  int: 'a whole number',
  number: 'a finite number',
  array: 'an array',
  object: 'an object',
  record: 'an object',
  boolean: 'true or false',
};

export function sceneError(path: string, fault: string): SiltError {
  return new SiltError('invalid-scene', `${path}: ${fault}`);
}

/** Where `name` stands among the names of the scene's `list`. */
export function indexNamed(name: string, names: readonly string[], list: string, path: string): number {
  if (names.includes(name)) return names.indexOf(name);
  throw sceneError(path, `${show(name)} is not in "${list}"; ${suggest(name, names)}`);
}

function describeChoice(value: unknown, choices: readonly unknown[]): string {
  return `${value === undefined ? 'is missing' : `cannot be ${show(value)}`}; ${suggest(value, choices)}`;
}

function describe(issue: Issue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const expected = TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`;
      return issue.input === undefined
        ? `is missing; give ${expected}`
        : `must be ${expected}, not ${show(issue.input)}`;
    }
    case 'too_small':
    case 'too_big': {
      const small = issue.code === 'too_small';
      const limit = small ? issue.minimum : issue.maximum;
      const relation = small ? (issue.inclusive ? 'at least' : 'above') : issue.inclusive ? 'at most' : 'below';
      if (!Array.isArray(issue.input)) return `must be ${relation} ${limit}, not ${show(issue.input)}`;
      return `must have ${issue.exact ? '' : `${relation} `}${limit} entries, not ${issue.input.length}`;
    }
    case 'invalid_value':
      return describeChoice(issue.input, issue.values);
    case 'invalid_union': {
      if (!issue.discriminator) return `cannot be ${show(issue.input)}`;
      const { propValues } = (issue.inst as z.core.$ZodDiscriminatedUnion)._zod;
      const value = (issue.input as Record<string, unknown>)[issue.discriminator];
      return describeChoice(value, [...propValues[issue.discriminator]]);
    }
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodMiniObject).shape);
      return `is not a known key; ${suggest(issue.keys[0], known)}`;
    }
  }
}

/** Deeper than any field of a scene, and a stop for input that contains itself. */
const MOST_DEPTH = 8;

/** A copy that later changes to `value` cannot reach. A typed array that is short enough for a vector or an attribute becomes one. */
export function copyOf(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > MOST_DEPTH) return value;
  if (ArrayBuffer.isView(value) && 'length' in value) {
    const numbers = value as Float64Array;
    return numbers.length <= 8 ? Array.from(numbers) : numbers.slice();
  }
  if (Array.isArray(value))
    return typeof value[0] === 'object' ? value.map((item) => copyOf(item, depth + 1)) : value.slice();
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item, depth + 1)]));
}

/** A copy of `input` if it fits the schema; else an error with the path and the mend of each fault. */
export function validate<T>(schema: z.ZodMiniType<T>, input: unknown, root: PropertyKey[] = []): T {
  const result = z.safeParse(schema, copyOf(input), { error: describe });
  if (result.success) return result.data;
  const faults = result.error.issues.slice(0, MOST_FAULTS_SHOWN).map((issue) => {
    const key = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
    return `${toDotPath([...root, ...issue.path, ...key]) || 'scene'}: ${issue.message}`;
  });
  throw new SiltError('invalid-scene', faults.join('\n'));
}
