// Tells which of a scene's fields say no more than their defaults.
import { resolveMaterial, type MaterialInput } from '../materials/index.ts';
import { mapNames } from '../math/records.ts';
import { startingBounds } from './energy.ts';
import { defaultOrigin, sceneDefaults } from './resolve.ts';
import type { ResolvedScene } from './resolved.ts';
import type { Scene } from './schema.ts';
import { defaultWallFunction } from './turbulence.ts';

/** Of the fields that lie inside lists. A vector of these numbers is a default too. */
const NESTED: Record<string, unknown> = {
  velocity: 0,
  angularVelocity: 0,
  start: 0,
  scale: 1,
  amplitude: 0,
  angle: 0,
  phase: 0,
  ramp: 0,
  container: false,
  boundary: 'separate',
  friction: 0,
};

const alike = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Of the top-level fields that the scene has no other value for. */
export function defaultsOf(scene: ResolvedScene): Record<string, unknown> {
  const { dim, cellSize, bodies, emitters, colliders, input, realTime } = scene;
  const origin = defaultOrigin(startingBounds([...bodies, ...emitters], colliders), cellSize).slice(0, dim);
  const lists = mapNames(
    [
      'bodies',
      'colliders',
      'forces',
      'pins',
      'emitters',
      'sinks',
      'reactions',
      'events',
      'inlets',
      'outlets',
      'absorbers',
    ],
    () => [],
  );
  const switches = {
    highAccuracy: !realTime,
    sleep: realTime && scene.capillarySpeed === 0,
    wallFunction: defaultWallFunction(scene),
  };
  const all = Object.entries({ ...sceneDefaults(dim, scene.up), up: 'y', origin, ...switches, ...lists });
  return Object.fromEntries(all.filter(([field, value]) => alike(input[field as keyof Scene] ?? value, value)));
}

function isDefault(key: string, value: unknown, parent: string): boolean {
  const all = (number: unknown): boolean => [value].flat().every((item) => item === number);
  if (parent !== 'pose') return key === 'pose' ? alike(value, {}) : key in NESTED && all(NESTED[key]);
  return all(0) || alike(value, [0, 0, 0, 1]);
}

function pruned(item: object, parent = ''): object {
  const entries = Object.entries(item)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, ['shape', 'pose', 'oscillation'].includes(key) ? pruned(value, key) : value]);
  return Object.fromEntries(entries.filter(([key, value]) => !isDefault(key, value, parent)));
}

/** Some defaults follow from the scene and from other fields, so each is tried. */
function prunedMaterial({ context }: ResolvedScene, name: string, given: MaterialInput): MaterialInput {
  const { settings } = resolveMaterial(name, given, context);
  return Object.keys(settings).reduce((kept, key) => {
    const without = { ...kept, [key]: undefined };
    return alike(resolveMaterial(name, without, context).settings, settings) ? without : kept;
  }, given);
}

/** The scene's input with no default written out, and with only those names that code can use. */
export function withoutDefaults(scene: ResolvedScene): Scene {
  const defaults = defaultsOf(scene);
  const prune = (field: string, value: unknown): unknown => {
    if (field === 'materials') {
      const materials = value as Record<string, MaterialInput>;
      return mapNames(Object.keys(materials), (name) => prunedMaterial(scene, name, materials[name]));
    }
    if (!Array.isArray(value) || typeof value[0] !== 'object') return value;
    return value.map(({ name, reportTouches: _, ...item }, at) =>
      // A body with no friction does not slide, and one with a friction of 0 does.
      ({
        ...pruned(field === 'colliders' && name !== `collider${at}` ? { name, ...item } : item),
        ...(field === 'bodies' && { friction: item.friction }),
      }),
    );
  };
  const given = Object.entries(scene.input).filter(([field, value]) => value !== undefined && !(field in defaults));
  return Object.fromEntries(given.map(([field, value]) => [field, prune(field, value)])) as unknown as Scene;
}
