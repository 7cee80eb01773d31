export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

export const saturate = (value: number): number => (value < 0 ? 0 : value > 1 ? 1 : value);

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

/** Its multiples spread as evenly over [0, 1) as any number's can. */
export const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The share of a quadratic B-spline that lies outside a flat solid at this distance. */
export function openShare(distance: number): number {
  const size = Math.min(Math.abs(distance), 1.5);
  const rest = 1.5 - size;
  const beyond = size > 0.5 ? (rest * rest * rest) / 6 : 0.5 - 0.75 * size + (size * size * size) / 3;
  return distance > 0 ? 1 - beyond : beyond;
}
