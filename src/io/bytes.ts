export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

/** The same memory, with no copy. */
export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
