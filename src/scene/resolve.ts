import { vec3 } from 'gl-matrix';
import { resolveMaterial } from '../materials/index.ts';
import type { MaterialContext } from '../materials/model.ts';
import { fromYUp, type Up } from '../math/up.ts';
import { lift, liftSpin, mapAxes, type Bounds, type Dim, type Vec3 } from '../math/vectors.ts';
import { capillarySpeedOf, refuseSleepWithTension } from './capillarity.ts';
import { attributeNumbers, diffusionStep, resolveAttributes } from './attributes.ts';
import { resolveCollider, type Collider } from './collider.ts';
import { sceneEnergy, startingBounds, startingHead, type Contents } from './energy.ts';
import { resolveForce } from './forces.ts';
import { fragmentWord } from './fragments.ts';
import { inReach, REACH, toGrid } from './lattice.ts';
import { parts } from './on-demand.ts';
import { withProducts } from './reactions.ts';
import { carrierNamed, materialNamed, regionShape, resolveRegion } from './regions.ts';
import {
  freezeScene,
  isFirm,
  needsFragments,
  needsMultifield,
  usedMaterials,
  type Body,
  type Emitter,
  type ResolvedScene,
} from './resolved.ts';
import { sceneSchema, type BodyInput, type EmitterInput, type Scene } from './schema.ts';
import { refuseTooManyParticles } from './sites.ts';
import { solverFor, type Solver } from './solver.ts';
import { defaultWallFunction, mixingLength } from './turbulence.ts';
import { sceneError, validate } from './validate.ts';

export const MAX_MATERIALS = 64;
/** How much softer the real-time setting makes the default fluid. */
export const REAL_TIME_SOFTENING = 6;

export function resolveBody(input: BodyInput, scene: Scene, path: string, serial = 0): Body {
  return {
    material: materialNamed(input.material, scene, path),
    shape: regionShape(input.shape, scene, path),
    velocity: lift(input.velocity),
    spin: liftSpin(input.angularVelocity),
    fragment: input.friction === undefined ? 0 : fragmentWord(serial, input.friction),
    attributes: attributeNumbers(resolveAttributes(scene.attributes), input.attributes, `${path}.attributes`),
  };
}

export function resolveEmitter(input: EmitterInput, scene: Scene, colliders: readonly Collider[], at: number): Emitter {
  const path = `emitters[${at}]`;
  const { name = path, rate, start = 0, stop = Infinity } = input;
  if (stop < start) throw sceneError(`${path}.stop`, `must be at least "start", which is ${start}`);
  const carrier = carrierNamed(input.collider, colliders, path);
  return { ...resolveBody(input, scene, path), name, carrier, rate, start, stop, slot: at, serial: at + 1 };
}

export function refuseSharedNames(list: string, items: readonly { name: string }[]): void {
  const taken = new Set<string>();
  items.forEach(({ name }, at) => {
    if (taken.has(name)) throw sceneError(`${list}[${at}].name`, `${JSON.stringify(name)} is taken; choose another`);
    taken.add(name);
  });
}

/** Near the middle and in line with the lowest corner, so that a scene gives the same result wherever it stands. */
export function defaultOrigin({ min, max }: Bounds, cellSize: number): Vec3 {
  return mapAxes((axis) => min[axis] + Math.round((max[axis] - min[axis]) / (2 * cellSize)) * cellSize);
}

export function refuseOutOfReach(scene: ResolvedScene, { shape }: Body, path: string): void {
  const { bounds } = shape;
  parts.studies?.refuseLongerThanPeriod(scene.input, shape, path);
  if ([...toGrid(scene, bounds.min), ...toGrid(scene, bounds.max)].every(inReach)) return;
  const origin = scene.origin.slice(0, scene.dim).join(', ');
  throw sceneError(
    `${path}.shape`,
    `reaches over ${REACH} cells from the origin [${origin}]; raise cellSize, or move it or "origin"`,
  );
}

type Defaulted = 'up' | 'gravity' | 'duration' | 'fps' | 'particlesPerCell' | 'seed' | 'maxFrameTime' | 'damping';

/** Of the top-level fields whose defaults depend on nothing else. */
export function sceneDefaults(dim: Dim, up: Up = 'y'): Required<Pick<Scene, Defaulted | 'settle' | 'realTime'>> {
  const gravity = fromYUp(up, [0, -9.81, 0]).slice(0, dim);
  return {
    up,
    gravity,
    duration: 2,
    fps: 30,
    particlesPerCell: 2 ** dim,
    seed: 0,
    maxFrameTime: 0.1,
    damping: 0,
    settle: false,
    realTime: false,
  };
}

/** With each material resolved anew. */
export function withContext(scene: ResolvedScene, context: MaterialContext): ResolvedScene {
  const materials = scene.materials.map(({ name, input }) => resolveMaterial(name, input, context));
  return { ...scene, context, materials };
}

/** Default stiffnesses must bear the strongest gravity that the scene's events bring. */
function contextFor(
  scene: Contents & Pick<ResolvedScene, 'input' | 'dim' | 'energy' | 'realTime'>,
  solver: Solver,
): MaterialContext {
  const { input, dim, cellSize, realTime } = scene;
  const gravity = (input.events ?? [])
    .map(({ setGravity }) => lift(setGravity))
    .reduce((most, each) => (vec3.length(each) > vec3.length(most) ? each : most), scene.gravity);
  const energy = gravity === scene.gravity ? scene.energy : sceneEnergy({ ...scene, gravity });
  const g = vec3.length(gravity);
  const incompressible = solver === 'incompressible';
  const head = (g * energy.drop + energy.speed ** 2 / 2) / (realTime && !incompressible ? REAL_TIME_SOFTENING : 1);
  return { dim, cellSize, head, hasGravity: g > 0, mixingLength: 0, softening: 1, incompressible };
}

/** With all that follows from the solver. */
export function withSolver(given: ResolvedScene, solver: Solver): ResolvedScene {
  const resolved = withContext({ ...given, solver }, contextFor(given, solver));
  const keepsFragments = needsFragments(resolved) || usedMaterials(resolved).some(isFirm);
  const scene = { ...resolved, keepsFragments, multifield: needsMultifield(resolved) };
  const wallFunction = scene.input.wallFunction ?? defaultWallFunction(scene);
  if (!wallFunction) return freezeScene({ ...scene, wallFunction });
  const context = { ...scene.context, mixingLength: mixingLength(scene) };
  return freezeScene(withContext({ ...scene, wallFunction }, context));
}

/** `given` fits the schema, and `loadParts` has fetched what it needs. */
export function resolveValid(given: Scene): ResolvedScene {
  const { studies } = parts;
  const input = { ...given, cellSize: given.periodic ? studies!.fittedCellSize(given) : given.cellSize };
  const defaults = sceneDefaults(input.dim, input.up);
  const { dim, cellSize, particlesPerCell = defaults.particlesPerCell, realTime = defaults.realTime } = input;
  const materials = Object.entries(input.materials ?? {});
  if (materials.length > MAX_MATERIALS) {
    throw sceneError('materials', `has ${materials.length} entries; the limit is ${MAX_MATERIALS}`);
  }
  const bodies = (input.bodies ?? []).map((body, at) => resolveBody(body, input, `bodies[${at}]`, at));
  const colliders = (input.colliders ?? []).map((collider, at) =>
    resolveCollider(collider, collider.name ?? `collider${at}`, input, `colliders[${at}]`),
  );
  const spacing = cellSize / particlesPerCell ** (1 / dim);
  const open = { emitters: [], pins: [], sinks: [], probes: [], ...studies?.openRegions(input, spacing, colliders) };
  const own = (input.emitters ?? []).map((emitter, at) => resolveEmitter(emitter, input, colliders, at));
  const emitters = [...own, ...open.emitters];
  const [pins, sinks, probes] = (['pins', 'sinks', 'probes'] as const).map((list) => [
    ...(input[list] ?? []).map((region, at) => resolveRegion(region, input, colliders, `${list}[${at}]`)),
    ...open[list],
  ]);
  refuseSharedNames('gauges', input.gauges ?? []);
  refuseSleepWithTension(input.sleep, materials);
  refuseSharedNames('colliders', colliders);
  refuseSharedNames('probes', probes);
  const attributes = resolveAttributes(input.attributes, input.diffusion);
  const names = {
    attributes,
    materials: materials.map(([name]) => name),
    colliders: colliders.map(({ name }) => name),
  };
  const reactions = (input.reactions ?? []).map((each, at) =>
    studies!.resolveReaction(each, names, `reactions[${at}]`),
  );
  const gravity = lift(input.gravity ?? defaults.gravity);
  const forces = (input.forces ?? []).map((force) => resolveForce(force, dim, defaults.up));
  const bounds = startingBounds([...bodies, ...emitters], colliders, input.origin && lift(input.origin));
  const capillarySpeed = capillarySpeedOf(materials, cellSize);
  const contents = { cellSize, gravity, forces, bounds, bodies, emitters, pins, colliders, capillarySpeed };
  const energy = sceneEnergy(contents);
  const context = contextFor({ ...contents, input, dim, energy, realTime }, 'explicit');
  const origin = input.origin ? lift(input.origin) : defaultOrigin(bounds, cellSize);
  const scene: ResolvedScene = {
    input,
    dim,
    cellSize,
    origin: studies?.alignedOrigin(input, origin) ?? origin,
    period: studies?.periodOf(input) ?? lift(),
    givenCellSize: given.cellSize,
    originShift: lift(),
    up: defaults.up,
    gravity,
    duration: input.duration ?? defaults.duration,
    fps: input.fps ?? defaults.fps,
    particlesPerCell,
    spacing,
    particleVolume: cellSize ** dim / particlesPerCell,
    seed: input.seed ?? defaults.seed,
    solver: 'explicit',
    maxSpeed: input.maxSpeed,
    maxTimeStep: Math.min(input.maxTimeStep ?? Infinity, diffusionStep(attributes, cellSize)),
    diffusionStep: diffusionStep(attributes, cellSize),
    maxFrameTime: input.maxFrameTime ?? defaults.maxFrameTime,
    maxSubsteps: input.maxSubsteps ?? Infinity,
    maxParticles: input.maxParticles,
    bounds,
    energy,
    startingHead: startingHead(contents, energy),
    materials: materials.map(([name, material]) => resolveMaterial(name, material, context)),
    present: withProducts(
      [...bodies, ...emitters].map(({ material }) => material),
      reactions,
    ),
    attributes,
    reactions,
    bodies,
    colliders,
    damping: input.damping ?? defaults.damping,
    wallFunction: false,
    keepsFragments: false,
    multifield: false,
    highAccuracy: input.highAccuracy ?? !realTime,
    sleep: input.sleep ?? (realTime && capillarySpeed === 0),
    capillarySpeed,
    absorbers: [],
    traces: true,
    forces,
    realTime,
    pins,
    emitters,
    sinks,
    probes,
    context,
  };
  const solver = solverFor(scene);
  refuseTooManyParticles(scene);
  bodies.forEach((body, at) => refuseOutOfReach(scene, body, `bodies[${at}]`));
  emitters.forEach((emitter, at) =>
    refuseOutOfReach(scene, emitter, at < own.length ? `emitters[${at}]` : emitter.name),
  );
  return withSolver({ ...scene, absorbers: studies?.resolveAbsorbers(scene) ?? [] }, solver);
}

export function resolveScene(unchecked: unknown): ResolvedScene {
  return resolveValid(validate(sceneSchema, unchecked));
}
