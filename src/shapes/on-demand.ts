// The code that few shapes need, which a page fetches only for a scene that has them or may get them.
import { SiltError } from '../errors.ts';
import type { ShapeInput } from './index.ts';
import type * as Scans from './scans.ts';

let loaded: typeof Scans | undefined;

export function isScan(shape: ShapeInput): boolean {
  return shape.type === 'layer' || (shape.type === 'points' ? Boolean(shape.fill) : 'attributes' in shape);
}

export async function loadScans(): Promise<void> {
  loaded ??= await import('./scans.ts');
}

export function scans(): typeof Scans {
  if (loaded) return loaded;
  const fault = 'needs code that this page has not fetched; set "maxParticles" in the scene';
  throw new SiltError('invalid-scene', `body.shape: ${fault}`);
}
