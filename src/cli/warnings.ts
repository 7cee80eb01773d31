// What a run says of the counters in its stats.
import type { Stats } from '../simulation/simulator.ts';
import { count } from './print.ts';

/** `spoils` marks what changes the result, and so fails a `--strict` run. */
const WARNINGS = {
  escaped: { spoils: true, text: "particles left the grid's reach. Add a container, or raise cellSize." },
  nonFinite: { spoils: true, text: 'particles turned NaN or infinite. Lower maxTimeStep.' },
  clampedSpeeds: { spoils: true, text: "times a particle's speed was clamped. Raise maxSpeed." },
  overflows: { spoils: true, text: 'times an impulse was cut to fit the fixed-point range.' },
  shortSolves: { spoils: true, text: 'solves fell short. Lower maxTimeStep, and give squeezed liquid a way out.' },
  crushed: {
    spoils: true,
    text: 'times a particle was crushed through a collider. Give material a way out, or the collider a density.',
  },
  withheld: { spoils: false, text: 'particles were not emitted, because the scene was full. Raise maxParticles.' },
  tableFull: { spoils: false, text: 'times the block table was full and had to grow.' },
} satisfies Partial<Record<keyof Stats, { spoils: boolean; text: string }>>;

type Warning = keyof typeof WARNINGS;

/** Those that the scene's solver counts. */
const namesIn = (stats: Stats): Warning[] => (Object.keys(WARNINGS) as Warning[]).filter((name) => name in stats);

export function warningCounts(stats: Stats): Record<Warning, number> {
  return Object.fromEntries(namesIn(stats).map((name) => [name, stats[name]])) as Record<Warning, number>;
}

export function warningsIn(stats: Stats): { spoils: boolean; message: string }[] {
  return namesIn(stats)
    .filter((name) => stats[name])
    .map((name) => ({
      spoils: WARNINGS[name].spoils,
      message: `${count(stats[name]!)} ${WARNINGS[name].text}`,
    }));
}
