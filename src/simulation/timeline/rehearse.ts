// Makes a scene's events on a copy of it, so that a mistake in one is found before the run and not an hour into it.
import { show } from '../../errors.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import type { EventInput, RegionList } from '../../scene/schema.ts';
import { sceneError } from '../../scene/validate.ts';
import { regionToClear, sampleAdded } from '../live-particles.ts';
import { checkList } from '../live-regions.ts';
import { LiveScene } from '../live-scene.ts';
import { indexOfOnlyBody } from '../named-bodies.ts';
import { blamed, callsIn, inOrder, makeCall, type Target } from './calls.ts';
import { startRamp } from './ramps.ts';

function standIn(live: LiveScene): Target {
  const { dim, input, maxParticles, colliders } = live.scene;
  const names = new Set(colliders.map(({ name }) => name));
  const bodies = (input.bodies ?? []).flatMap(({ name }) => name ?? []);
  const set = (list: RegionList) => (items: unknown) => live.setRegions(list, checkList(list, dim, items));
  return {
    setEmitters: set('emitters'),
    setSinks: set('sinks'),
    setProbes: set('probes'),
    setPins: set('pins'),
    setGravity: (gravity) => live.setGravity(gravity),
    setMaterial: (name, changes) => live.setMaterial(name, changes),
    setForces: (forces) => live.setForces(forces),
    addCollider(collider) {
      // A run's files know a collider by its name.
      const { name } = collider;
      if (name === undefined) throw sceneError('collider.name', 'is missing; give it one');
      if (names.has(name)) throw sceneError('collider.name', `${show(name)} has been used; choose another`);
      names.add(name);
      return live.addCollider(collider);
    },
    removeCollider: (name) => live.removeCollider(name),
    moveCollider: (name, move) => live.moveCollider(name, move),
    addParticles(body) {
      if (body.name !== undefined)
        throw sceneError('body.name', "is only for the scene's bodies, and code's; remove it");
      if (maxParticles === undefined) throw sceneError('body', 'has no room; set "maxParticles" in the scene');
      const sample = sampleAdded(live, body);
      if (sample.count === 0)
        throw sceneError('body.shape', 'has room for no particle; enlarge it, or move it out of the walls');
      if (sample.count > maxParticles) throw sceneError('body', `has ${sample.count} particles; raise "maxParticles"`);
      live.addMaterial(sample.body.material);
    },
    removeParticles: (region) => regionToClear(live, region),
    push: (name) => indexOfOnlyBody(name, bodies),
  };
}

function refuseBadForm(event: EventInput, path: string): void {
  const [call, second] = callsIn(event);
  if (!call) throw sceneError(path, 'does nothing; give it a call, such as "removeCollider" or "setGravity"');
  if (second) throw sceneError(`${path}.${second}`, `cannot go with "${call}"; give each an event of its own`);
  if (!event.duration || call === 'setGravity' || call === 'setMaterial') return;
  throw sceneError(`${path}.duration`, 'is only for "setGravity" and "setMaterial"; remove it');
}

export function rehearse(scene: ResolvedScene): void {
  const live = new LiveScene(scene);
  const target = standIn(live);
  for (const [index, event] of inOrder(scene.input.events)) {
    refuseBadForm(event, `events[${index}]`);
    const before = live.scene;
    try {
      makeCall(target, event);
      if (event.duration) startRamp(before, event);
    } catch (error) {
      throw blamed(error, event, index);
    }
  }
}
