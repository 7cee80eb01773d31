// Checks what code gives to `addParticles` and `removeParticles`.
import { memoized } from '../math/records.ts';
import type { Dim } from '../math/vectors.ts';
import { BURIED, newParticles, type NewParticles } from '../mpm/attributes.ts';
import { resolveRegion, type Region } from '../scene/regions.ts';
import { refuseOutOfReach, resolveBody } from '../scene/resolve.ts';
import { refuseUnusedMaterial, type ResolvedScene } from '../scene/resolved.ts';
import { sampleLater, type SampledBody } from '../scene/sample.ts';
import { bodySchema, regionSchema } from '../scene/schema.ts';
import { refuseTooManySites, siteCount } from '../scene/sites.ts';
import { sceneError, validate } from '../scene/validate.ts';
import type { LiveScene } from './live-scene.ts';

const schemas = memoized((dim: Dim) => ({ body: bodySchema(dim), region: regionSchema(dim) }));

export function sampleAdded({ scene, commands, time, slidingBodies }: LiveScene, input: unknown): SampledBody {
  const serial = scene.bodies.length + slidingBodies;
  const body = resolveBody(validate(schemas(scene.dim).body, input, ['body']), scene.input, 'body', serial);
  if (body.fragment && !scene.keepsFragments) {
    throw sceneError('body.friction', 'needs a scene that starts with a solid, or with a body that has friction');
  }
  refuseTooManySites(siteCount(body.shape, scene.spacing), 'body');
  refuseOutOfReach(scene, body, 'body');
  refuseUnusedMaterial(scene, body.material, 'body.material');
  const colliders = scene.colliders.filter(({ name }) => !commands.has(name));
  return sampleLater({ ...scene, colliders }, body, time * 1e6);
}

/** They are marked as buried, since a collider may have moved over their place. */
export function addedParticles(scene: ResolvedScene, sample: SampledBody): NewParticles {
  const frictionSprings = scene.solver === 'explicit' ? [new Float32Array(sample.count).fill(BURIED)] : [];
  return { ...newParticles(scene, sample, 0), frictionSprings };
}

export function regionToClear({ scene }: LiveScene, input: unknown): Region {
  return resolveRegion(validate(schemas(scene.dim).region, input, ['region']), scene.input, [], 'region');
}
