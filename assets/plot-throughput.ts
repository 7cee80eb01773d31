// Draws assets/throughput.svg from the table under "By size" in docs/performance.md.
//
//   npx tsx assets/plot-throughput.ts
import { readFileSync, writeFileSync } from 'node:fs';
import type { Point } from '../sims/validation/case.ts';
import { drawPlot } from '../sims/validation/plot.ts';

const page = readFileSync(new URL('../docs/performance.md', import.meta.url), 'utf8');
const section = page.split('## By size')[1].split('\n## ')[0];
const rows = Array.from(section.matchAll(/^\| +([\d,]+) \| +([\d.]+) \|/gm));
const points = rows.map(([, particles, rate]): Point => [Math.log10(Number(particles.replaceAll(',', ''))), +rate]);
const series = [{ label: '3D water on an H100', points }];
const svg = drawPlot({ x: 'log₁₀ of the number of particles', y: 'G particle-substeps/s', series });
writeFileSync(new URL('../assets/throughput.svg', import.meta.url), svg);
