// Where the attributes lie in the GPU's columns of one word each.
import { mapNames } from '../../math/records.ts';
import { ATTRIBUTE_NAMES, ATTRIBUTES, DERIVED_NAMES, STATE_NAMES, type AttributeName } from '../../mpm/attributes.ts';
import { hasAveraging, hasFlip } from '../../mpm/cures.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';

/** In the first word of a position. */
export const RETIRED = 0xffffffff;

export interface ColumnLayout {
  /**
   * The first column of each attribute. The particles and the binned particles share those before `order`. A derived
   * attribute is written to a column of the binned particles, which are free between frames.
   */
  first: Record<AttributeName, number>;
  widths: Record<AttributeName, number>;
  /** Columns that only the binned particles have: the row that each came from, and what the average leaves. */
  order: number;
  volumeChanges: number;
  residuals: number;
  /** Of sleepers, while they make way. */
  carriedVelocities: number;
  /** What the exchange has found: each particle's attributes, and the material that it is to have. */
  binnedOnly: Record<'attributes' | 'outcomes', number>;
  counts: Record<'particles' | 'binned', number>;
}

export function columnLayout(scene: ResolvedScene): ColumnLayout {
  const widths = mapNames(ATTRIBUTE_NAMES, (name) => ATTRIBUTES[name].stored(scene).length);
  let next = 0;
  const place = <Name extends AttributeName>(names: Name[]): Record<Name, number> =>
    mapNames(names, (name) => (next += widths[name]) - widths[name]);
  // Positions are read most, and the first column needs no offset.
  const shared = place([...new Set(['positions', ...STATE_NAMES] as const)].filter((name) => ATTRIBUTES[name].binned));
  const order = next;
  const others = place(STATE_NAMES.filter((name) => !ATTRIBUTES[name].binned));
  const derived = mapNames(DERIVED_NAMES, (name) => DERIVED_NAMES.indexOf(name));
  const volumeChanges = order + 1;
  const residuals = volumeChanges + Number(hasAveraging(scene));
  const carriedVelocities = residuals + (hasFlip(scene) ? 2 * scene.dim : 0);
  const attributes = carriedVelocities + (scene.sleep ? scene.dim : 0);
  const outcomes = attributes + widths.attributes;
  const counts = { particles: next, binned: outcomes + Number(scene.reactions.length > 0) };
  return {
    first: { ...shared, ...others, ...derived, stresses: 0 },
    widths,
    order,
    volumeChanges,
    residuals,
    carriedVelocities,
    binnedOnly: { attributes, outcomes },
    counts,
  };
}
