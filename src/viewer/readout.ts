import type { Cost, Stats } from '../simulation/simulator.ts';

const WARNINGS = {
  clampedSpeeds: 'clamped speeds',
  overflows: 'cut impulses',
  shortSolves: 'solves that fell short',
  withheld: 'particles withheld, since the scene is full',
  crushed: 'particles crushed through a collider',
  escaped: 'particles out of reach',
  nonFinite: 'particles not finite',
} as const;

/** Over a stretch of real time. */
export interface Pace {
  frames: number;
  realSeconds: number;
  simulatedSeconds: number;
}

const count = (amount: number): string => amount.toLocaleString('en-US');

export function describe(
  stats: Stats,
  { substeps, limitedBy }: Cost,
  { frames, realSeconds, simulatedSeconds }: Pace,
): string {
  const facts = [`${count(stats.particles)} particles`, `${stats.time.toFixed(3)} s`];
  if (frames > 0) facts.push(`${((1000 * realSeconds) / frames).toFixed(1)} ms a frame`);
  if (simulatedSeconds > 0) facts.push(`${(simulatedSeconds / realSeconds).toFixed(2)} × real time`);
  const warnings = (Object.keys(WARNINGS) as (keyof typeof WARNINGS)[])
    .filter((key) => stats[key])
    .map((key) => `${count(stats[key]!)} ${WARNINGS[key]}`);
  const cost = `${count(substeps)} substeps in 1/60 s, set by ${limitedBy}`;
  return [facts.join(' · '), cost, warnings.join(' · ')].join('\n').trim();
}
