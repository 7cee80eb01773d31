import { SiltError, type SiltErrorCode } from '../errors.ts';

export const EXIT = { done: 0, failed: 1, badInput: 2 };

const BAD_INPUT: SiltErrorCode[] = [
  'invalid-argument',
  'invalid-scene',
  'invalid-file',
  'limit-exceeded',
  'unsupported',
];

export interface Failure {
  code: SiltErrorCode | 'strict' | 'internal';
  message: string;
}

/** Only a bug in Silt keeps its stack trace. */
export function failureOf(error: unknown): Failure {
  if (error instanceof SiltError) return { code: error.code, message: error.message };
  if (error instanceof RangeError && /allocation failed|Invalid typed array length/.test(error.message)) {
    return { code: 'out-of-memory', message: "This machine's memory cannot hold the scene. Raise cellSize." };
  }
  return { code: 'internal', message: (error as Error).stack ?? String(error) };
}

export function exitCodeOf({ code }: Failure): number {
  return BAD_INPUT.includes(code as SiltErrorCode) ? EXIT.badInput : EXIT.failed;
}
