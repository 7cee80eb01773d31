export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export const saturate = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

/** Its multiples spread as evenly over [0, 1) as any number's can. */
export const GOLDEN = (Math.sqrt(5) - 1) / 2;
