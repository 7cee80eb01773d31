// The checks that every public entry makes of its arguments. They need no schema, so the primitives can afford them.
import { closest, distance } from 'fastest-levenshtein';
import { show, SiltError } from './errors.ts';

/** An input in which a typed array or a gl-matrix value may stand for any list of numbers. */
export type WithTypedArrays<T> = T extends readonly number[]
  ? T | ArrayLike<number>
  : T extends (...parameters: never[]) => unknown
    ? T
    : { [Key in keyof T]: WithTypedArrays<T[Key]> };

/** "Did you mean", where one choice is near what was typed; else all the choices. */
export function suggest(typed: unknown, choices: readonly unknown[]): string {
  if (choices.length === 0) return 'there are none yet';
  if (typeof typed === 'string' && typed.length <= 60) {
    const names = choices.map((choice) => String(choice).toLowerCase());
    const nearest = closest(typed.toLowerCase(), names);
    const near = distance(typed.toLowerCase(), nearest) <= Math.max(1, nearest.length / 3);
    if (near) return `did you mean ${show(choices[names.indexOf(nearest)])}?`;
  }
  return `use ${choices.length > 1 ? 'one of ' : ''}${choices.map(show).join(', ')}`;
}

export function checkArgument(holds: boolean, name: string, wanted: string, value: unknown): void {
  if (!holds) throw new SiltError('invalid-argument', `${name}: must be ${wanted}, not ${show(value)}`);
}

/** By a method, since Node has no WebGPU classes of its own, and `instanceof` fails on an object from another frame. */
const METHODS = {
  GPUDevice: 'createComputePipeline',
  GPUCommandEncoder: 'beginComputePass',
  GPUComputePassEncoder: 'dispatchWorkgroups',
  Simulation: 'record',
};

export function checkKind(name: string, value: unknown, kind: keyof typeof METHODS): void {
  const found = typeof (value as Record<string, unknown> | undefined)?.[METHODS[kind]] === 'function';
  checkArgument(found, name, `a ${kind}${value instanceof Promise ? ' (await it first)' : ''}`, value);
}

/** Every option of a call, with its type. One that is `any` is checked where it is used. */
export type OptionTypes<Options> = Record<keyof Options, 'boolean' | 'string' | 'function' | 'any'>;

/** Refuses an option that the call does not have, or of the wrong type. One that is undefined is as good as absent. */
export function checkOptions<Options extends object>(
  name: string,
  options: Options,
  types: OptionTypes<Options>,
): void {
  const isObject = typeof options === 'object' && options !== null && !Array.isArray(options);
  checkArgument(isObject, name, 'an object', options);
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(types, key)) {
      throw new SiltError(
        'invalid-argument',
        `${name}.${key}: is not a known key; ${suggest(key, Object.keys(types))}`,
      );
    }
    const type = types[key as keyof Options];
    const wanted = type === 'boolean' ? 'true or false' : `a ${type}`;
    checkArgument(type === 'any' || typeof value === type, `${name}.${key}`, wanted, value);
  }
}
