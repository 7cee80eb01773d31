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
