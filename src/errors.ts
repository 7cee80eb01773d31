/** What kind of fault a `SiltError` is. Test this, and not the message. */
export type SiltErrorCode =
  | 'invalid-argument'
  | 'invalid-scene'
  | 'invalid-file'
  | 'invalid-shader'
  | 'limit-exceeded'
  | 'unsupported'
  | 'no-adapter'
  | 'gpu-validation'
  | 'out-of-memory'
  | 'device-lost'
  | 'destroyed'
  | 'io';

/** Every error that Silt raises on purpose. Branch on `code`; the message is for people. */
export class SiltError extends Error {
  override readonly name = 'SiltError';
  readonly code: SiltErrorCode;

  constructor(code: SiltErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A value that was refused, for a message. Text is quoted, or "0.5" would look like the number that was wanted. */
export function show(value: unknown): string {
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === 'object' && value !== null) return 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value);
}
