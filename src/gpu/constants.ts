// Constants that TypeScript gives to a shader, which takes them by `import constants::NAME`.

/** WGSL expressions, by name. */
export type Constants = Record<string, string | number>;

function spelled(values: Record<string, number>, spell: (value: number) => string): Constants {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, spell(value)]));
}

export function unsigned(values: Record<string, number>): Constants {
  return spelled(values, (value) => `${value}u`);
}

/** WGSL would take "3" for an integer. */
export function floats(values: Record<string, number>): Constants {
  return spelled(values, (value) => value.toExponential());
}

/** "frictionSprings", "neo-hookean" and "log volume" become FRICTION_SPRINGS, NEO_HOOKEAN and LOG_VOLUME. */
export function constantName(name: string): string {
  return name.replace(/[- ]|(?=[A-Z])/g, '_').toUpperCase();
}

/** A constant for each name, which holds its index. */
export function enumerate(names: readonly string[]): Record<string, number> {
  return Object.fromEntries(names.map((name, index) => [constantName(name), index]));
}
