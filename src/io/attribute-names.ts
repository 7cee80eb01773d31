/** What a table calls each number of one of the scene's attributes. */
export function partNames(name: string, width: number): string[] {
  return width === 1 ? [name] : Array.from({ length: width }, (_, at) => `${name}_${at}`);
}

/** What PLY files call those of `color`. */
export const RGB = ['red', 'green', 'blue'];
