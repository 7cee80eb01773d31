// Integers of 64 bits, which shaders keep as two words, the low one first.

/** The signed integer that begins at `at`. */
export function joinWords(words: readonly number[], at = 0): number {
  return words[at] + 2 ** 32 * (words[at + 1] | 0);
}

/** Each is to be stored modulo 2³², as typed arrays do. */
export function splitWords(value: number): number[] {
  return [value, Math.floor(value / 2 ** 32)];
}
