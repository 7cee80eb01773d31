// What a scene's events will bring into it, for all that must be set up before a run: files, pictures and Rapier.
import { isMoving, resolveCollider, type Collider } from './collider.ts';
import { withProducts } from './reactions.ts';
import { resolveRegion } from './regions.ts';
import type { ResolvedScene } from './resolved.ts';
import type { Scene } from './schema.ts';

const added = new WeakMap<Scene, Collider[]>();

/** The scene's own, and then those that its events add. */
export function everyCollider({ input, colliders }: Pick<ResolvedScene, 'input' | 'colliders'>): Collider[] {
  if (!added.has(input)) {
    const inputs = (input.events ?? []).flatMap(({ addCollider }) => addCollider ?? []);
    added.set(
      input,
      inputs.map((each) => resolveCollider(each, each.name, input, 'addCollider')),
    );
  }
  return [...colliders, ...added.get(input)!];
}

/** Those that its events make particles of, by index. */
export function addedMaterials({ input: { events = [] }, materials }: ResolvedScene): number[] {
  const sources = events.flatMap(({ addParticles, setEmitters }) => addParticles ?? setEmitters ?? []);
  return sources.map(({ material }) => materials.findIndex(({ name }) => name === material));
}

/** With every collider, probe and material that it has at any time. It is for describing a run, and cannot be run. */
export function overAllTime<Given extends ResolvedScene>(scene: Given): Given {
  const { input, reactions } = scene;
  const colliders = everyCollider(scene);
  if (!input.events) return scene;
  const probes = input.events.flatMap(({ setProbes }) => setProbes ?? []);
  return {
    ...scene,
    colliders,
    present: withProducts([...scene.present, ...addedMaterials(scene)], reactions),
    probes: [...scene.probes, ...probes.map((probe) => resolveRegion(probe, input, colliders, 'setProbes'))],
  };
}

/** Whether an event adds or removes it. */
export function comesOrGoes({ input: { events = [] } }: ResolvedScene, { name }: Collider): boolean {
  return events.some(({ addCollider, removeCollider }) => (addCollider?.name ?? removeCollider) === name);
}

export function addedAt({ input: { events = [] } }: ResolvedScene, { name }: Collider): number {
  return events.find(({ addCollider }) => addCollider?.name === name)?.time ?? 0;
}

/** Whether it moves at any time: by itself, or because an event moves it. */
export function everMoves({ input: { events = [] } }: ResolvedScene, collider: Collider): boolean {
  return isMoving(collider) || events.some(({ moveCollider }) => moveCollider?.name === collider.name);
}
