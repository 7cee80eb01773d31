// Colours particles by a field, with a legend. The range comes from values that are read back now and then.
import { rampColor } from '../appearance/colors.ts';
import { colorFieldsOf, grownRange, legendOf, type ColorField } from '../appearance/fields.ts';
import type { DrawOptions } from '../render/gpu/renderer.ts';
import type { Simulation } from '../simulation/gpu.ts';
import { create, page } from './page.ts';

const BAR_STOPS = 17;

function showLegend(field?: ColorField, range: readonly number[] = [0, 1]): void {
  page.legend.hidden = !field;
  if (!field) return;
  const { title, ticks } = legendOf(field, range);
  const bar = create('div');
  const stops = Array.from({ length: BAR_STOPS }, (_, at) => `rgb(${rampColor(at / (BAR_STOPS - 1))})`);
  bar.style.background = `linear-gradient(to right, ${stops})`;
  for (const [share, label] of ticks) bar.appendChild(create('span', label)).style.left = `${100 * share}%`;
  page.legend.replaceChildren(create('figcaption', title), bar);
}

export class Coloring {
  readonly names: string[];
  /** What the renderer is given. It is replaced whenever it changes. */
  style: Pick<DrawOptions, 'color' | 'range' | 'field'> = {};
  private readonly fields: ColorField[];
  private shown: ColorField | undefined;
  private range: number[] | undefined;

  constructor(private readonly simulation: Simulation) {
    this.fields = colorFieldsOf(simulation.inspect().scene);
    this.names = ['material', ...this.fields.map(({ name }) => name)];
    showLegend();
  }

  reset(): void {
    this.range = undefined;
  }

  async update(name: string, signal: AbortSignal): Promise<void> {
    const field = this.fields.find((each) => each.name === name);
    if (field !== this.shown) [this.shown, this.range, this.style] = [field, undefined, {}];
    if (!field) return showLegend();
    const particles = await this.simulation.read({ fields: [field.source] });
    if (signal.aborted) return;
    const values = field.valuesOf(particles);
    this.range = grownRange(values, this.range);
    const range = (this.range ?? [0, 1]) as [number, number];
    // The renderer has these two on the GPU, in every frame.
    const isLive = name === 'speed' || name === 'pressure';
    this.style = isLive ? { range, color: name } : { range, field: { ids: particles.ids, values } };
    showLegend(field, range);
  }
}
