// The constants that every kernel of a scene is given.
import { constantName, floats, unsigned, type Constants } from '../../gpu/constants.ts';
import { threadsFor } from '../../gpu/device.ts';
import { ATTRIBUTE_NAMES } from '../../mpm/attributes.ts';
import { STENCIL_SPREAD } from '../../mpm/body-sums.ts';
import { MOST_CANDIDATES } from '../../mpm/choose.ts';
import { touchRange } from '../../mpm/colliders/constants.ts';
import { sharedConstants } from '../../mpm/constants.ts';
import { fieldCount } from '../../mpm/cures.ts';
import { multifieldConstants } from '../../mpm/multifield/constants.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { materialSlots, nodeLayers, TILE_METADATA, TILE_PARTICLES } from './capacity.ts';
import { columnLayout, RETIRED } from './columns.ts';
import { NONE } from './pieces.ts';
import { PROBE_UNITS } from './probes.ts';
import { IMPULSE_ENTRIES } from './storage.ts';
import { forceSlots } from './uniforms.ts';

/** Of a kernel that has a thread for each collider. */
export const COLLIDER_THREADS = 64;

/** Of the average, and of most other kernels that take a tile at a time. */
const AVERAGING_THREADS = 128;
/** Of the kernel that chooses a frame's time step. */
const CHOICE_THREADS = 64;

/** Rows that a thread of `count` takes. They are still in the last binning's order, so most can share an atomic. */
export const ROWS_EACH = 4;

/** What 1 counts for in the sums of touches and of bodies. */
export const [TOUCH_UNITS, BODY_UNITS] = [2 ** 24, 2 ** 20];

export function constantsFor(device: GPUDevice, scene: ResolvedScene): Constants {
  const { first, widths, order, residuals, volumeChanges, carriedVelocities, counts } = columnLayout(scene);
  return {
    ...sharedConstants(scene),
    ...multifieldConstants(scene),
    ...Object.fromEntries(ATTRIBUTE_NAMES.map((name) => [constantName(name), first[name]])),
    ...unsigned({
      THREADS: threadsFor(device),
      COLLIDER_THREADS,
      ROWS_EACH,
      RETIRED,
      NONE,
      TILE_METADATA,
      IMPULSE_ENTRIES,
      AVERAGING_THREADS,
      CHOICE_THREADS,
      MOST_CANDIDATES,
      FIELDS: fieldCount(scene),
      NODE_LAYERS: nodeLayers(scene),
    }),
    ORDER: order,
    RESIDUALS: residuals,
    VOLUME_CHANGES: volumeChanges,
    HISTORY_WORDS: widths.history,
    TILE_PARTICLES,
    PROBE_UNITS,
    FORCES: forceSlots(scene),
    CARRIED_VELOCITIES: carriedVelocities,
    PARTICLE_COLUMNS: counts.particles,
    ATTRIBUTE_WORDS: widths.attributes,
    ...floats({ TOUCH_RANGE: touchRange(scene), TOUCH_UNITS, BODY_UNITS, STENCIL_SPREAD }),
    PERIOD: `vec3u(${scene.period})`,
    MATERIAL_COUNT: materialSlots(scene),
  };
}
