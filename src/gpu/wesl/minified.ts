// A minified module leaves out most imports, which would be a tenth of its size. It opens with a mark that holds two
// letters, such as `Ab`, and the names that it declares begin with those. A name in capitals is a constant.

/** A declaration that the host finds by its name has a short one too, which other modules use: `Aba__frame`. */
export const BOTH_NAMES = /^([A-Z][a-z]\w+?)__(\w+)$/;

export const markOf = (prefix: string): string => `/*${prefix}*/`;

/** The path of the module that a minified one takes `name` from, if the name tells. */
export function impliedHome(sources: Record<string, string>, path: string, name: string): string | undefined {
  if (!/^\/\*\w\w\*\//.test(sources[path]) || !/^[A-Z]/.test(name)) return undefined;
  if (name === name.toUpperCase()) return 'constants';
  const mark = markOf(name.slice(0, 2));
  return Object.keys(sources).find((other) => sources[other].startsWith(mark));
}
