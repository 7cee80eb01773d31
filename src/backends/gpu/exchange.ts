// The kernels and dispatches of attributes and reactions. This module is loaded only for a scene that has some.
import { exchangeShaders } from '../../generated/exchange.ts';
import { ReactionLayout } from '../../generated/mpm.ts';
import { floats, unsigned, type Constants } from '../../gpu/constants.ts';
import { allOf, bindStage } from '../../gpu/dispatch.ts';
import { packStructs } from '../../gpu/struct.ts';
import { mapNames } from '../../math/records.ts';
import { clamp } from '../../math/scalars.ts';
import { channelCount, channelsOf, TOUCHING_FILL } from '../../mpm/exchange/channels.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { MAX_COLLIDERS } from '../../scene/schema.ts';
import { columnLayout } from './columns.ts';
import { NONE } from './pieces.ts';
import type { Compile, ExchangeKernels } from './solver.ts';

/** A node's sums have room for this many times the particles that fill it. */
const MOST_CROWDING = 64;
/** WGSL has no infinity. */
const LARGEST = 3e38;

export function exchangeConstants(scene: ResolvedScene): Constants {
  const channels = channelsOf(scene);
  const { attributes, outcomes } = columnLayout(scene).binnedOnly;
  const { diffusing, touched } = channels;
  return {
    ...unsigned({ CHANNELS: channelCount(channels), DIFFUSING: diffusing.length }),
    BINNED_ATTRIBUTES: attributes,
    OUTCOMES: outcomes,
    REACTION_COUNT: scene.reactions.length,
    ...floats({ TOUCHING_FILL, WEIGHT_UNITS: 2 ** Math.floor(32 - Math.log2(MOST_CROWDING * scene.particlesPerCell)) }),
    CHANNEL_SOURCES: `array(${['0u', ...diffusing.map(({ number }) => number), ...touched]})`,
    DIFFUSION_RATES: `array(${['0f', ...diffusing.map(({ rate }) => rate.toExponential())]})`,
  };
}

function packReactions(scene: ResolvedScene, slotOf: (name: string) => number | undefined): ArrayBuffer {
  const { diffusing, touched } = channelsOf(scene);
  const items = scene.reactions.map(({ touchedMaterial, touchedCollider, ...reaction }) => ({
    material: reaction.material,
    becomes: reaction.becomes ?? NONE,
    number: reaction.number ?? NONE,
    ...mapNames(['above', 'below', 'rate'] as const, (name) => clamp(reaction[name], -LARGEST, LARGEST)),
    touchedChannel: touchedMaterial === undefined ? NONE : 1 + diffusing.length + touched.indexOf(touchedMaterial),
    // Nothing touches a collider that has been removed.
    touchedSlot: touchedCollider === undefined ? NONE : (slotOf(touchedCollider) ?? MAX_COLLIDERS),
  }));
  return packStructs(ReactionLayout, items);
}

export async function compileExchange(scene: ResolvedScene, compile: Compile): Promise<ExchangeKernels> {
  const conditions = {
    HAS_CHANNELS: channelCount(channelsOf(scene)) > 0,
    REACTIONS: scene.reactions.length > 0,
    TOUCHES_COLLIDERS: scene.reactions.some(({ touchedCollider }) => touchedCollider !== undefined),
  };
  const own = { prepare: {}, to_grid: {}, to_particles: { READS_CHANNELS: true }, finish: { WRITES_PARTICLES: true } };
  const files = (Object.keys(own) as (keyof typeof own)[]).slice(conditions.HAS_CHANNELS ? 0 : 2);
  const kernels = await allOf(
    mapNames(files, (file) =>
      compile(
        `exchange: ${file.replace('_', ' ')}`,
        `mpm/exchange/${file}`,
        { ...conditions, ...own[file] },
        exchangeShaders,
      ),
    ),
  );
  return {
    kernels,
    bind(present, storage, slotOf, tiles) {
      if (conditions.REACTIONS) storage.uploadUniform('reactions', packReactions(scene, slotOf));
      const stages = files.map((file) => bindStage(present[file], storage.buffers, tiles));
      return { exchange: stages.slice(0, -1), react: stages.slice(-1) };
    },
  };
}
