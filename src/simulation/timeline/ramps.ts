// Numbers that go steadily from one value to another. They change in stairs at times that the scene alone sets, so the length
// of the caller's frames does not matter.
import { mix } from '../../math/scalars.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { EventInput } from '../../scene/schema.ts';
import { sceneError } from '../../scene/validate.ts';
import type { Ramp } from '../changes.ts';
import type { Target } from './calls.ts';

/** Stairs are at least this frequent, in hertz, unless a ramp would then have more than that many. */
const [LEAST_RATE, MOST_STAIRS] = [60, 1000];
const PARAMETER = 'parameters.';

/** Seconds. A frame of the scene is a whole number of these, so its frames are cut evenly if at all. */
export function tickOf({ fps }: ResolvedScene): number {
  return 1 / (fps * Math.ceil(LEAST_RATE / fps));
}

/** The numbers among a material's fields. */
function numbersIn({ parameters = {}, ...fields }: { parameters?: object }): Record<string, number> {
  const nested = Object.entries(parameters).map(([name, value]) => [PARAMETER + name, value]);
  return Object.fromEntries([...Object.entries(fields), ...nested].filter(([, value]) => typeof value === 'number'));
}

/** What an event sets: of a material, or with no name of gravity. */
function goalOf({ setGravity, setMaterial }: EventInput): Pick<Ramp, 'material' | 'to'> {
  return { material: setMaterial?.name, to: numbersIn((setMaterial ?? { ...setGravity }) as object) };
}

/** From the numbers that the scene has now. */
export function startRamp(scene: ResolvedScene, event: EventInput): Ramp {
  const { material, to } = goalOf(event);
  const text = Object.entries(event.setMaterial ?? {}).find(
    ([field, value]) => field !== 'name' && typeof value === 'string',
  );
  if (text) throw sceneError(`materials.${material}.${text[0]}`, 'is no number to ramp; set it in an event of its own');
  const { settings, input, parameters } = scene.materials.find(({ name }) => name === material) ?? {};
  const now = numbersIn(
    settings ? { ...settings, ...(input!.type === 'custom' && { parameters }) } : ({ ...scene.gravity } as object),
  );
  const from = Object.keys(to).map((field) => {
    if (Number.isFinite(now[field])) return [field, now[field]];
    throw sceneError(`materials.${material}.${field}`, 'has no value to ramp from; give the material one');
  });
  return { material, from: Object.fromEntries(from), to, start: event.time, duration: event.duration!, stairs: 0 };
}

/** Less the numbers that an event takes over. */
export function without(ramps: readonly Ramp[], event: EventInput): Ramp[] {
  const { material, to: taken } = goalOf(event);
  const kept = ramps.map((ramp) => {
    const left = Object.entries(ramp.to).filter(([field]) => ramp.material !== material || !(field in taken));
    return { ...ramp, to: Object.fromEntries(left) };
  });
  return kept.filter(({ to }) => Object.keys(to).length > 0);
}

/** The share of a ramp that lies before a stair. */
function shareAt({ duration }: Ramp, stair: number, tick: number): number {
  const share = (stair * tick * Math.ceil(duration / (tick * MOST_STAIRS))) / duration;
  return share > 1 - 1e-9 ? 1 : share;
}

export function nextStair(ramp: Ramp, tick: number): number {
  return ramp.start + ramp.duration * shareAt(ramp, ramp.stairs, tick);
}

/** Sets the numbers to their means over the next stair. Gives what is left of the ramp, if anything. */
export function climb(target: Target, ramp: Ramp, tick: number): Ramp | undefined {
  const { material, from, to, stairs } = ramp;
  const [before, after] = [stairs, stairs + 1].map((stair) => shareAt(ramp, stair, tick));
  const numbers = Object.entries(to).map(([field, goal]): [string, number] => [
    field,
    before === 1 ? goal : mix(from[field], goal, (before + after) / 2),
  ]);
  const nested = numbers.flatMap(([field, value]) =>
    field.startsWith(PARAMETER) ? [[field.slice(PARAMETER.length), value]] : [],
  );
  const own = Object.fromEntries(numbers.filter(([field]) => !field.startsWith(PARAMETER)));
  if (material === undefined) target.setGravity(Object.values(own));
  else target.setMaterial(material, { ...own, ...(nested.length > 0 && { parameters: Object.fromEntries(nested) }) });
  return before === 1 ? undefined : { ...ramp, stairs: stairs + 1 };
}
