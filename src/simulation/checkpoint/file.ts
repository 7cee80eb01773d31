// docs/formats.md has the layout.
import { bytesToHex } from '@noble/hashes/utils';
import { ATTRIBUTES } from '../../mpm/attributes.ts';
import type { ResolvedScene } from '../../scene/resolved.ts';
import { onSolver } from '../check.ts';
import { decodeFile, DISPENSABLE, OPTIONAL, refusal, sourceOf, type FileKind, type FileSource } from './container.ts';
import { differences, digest } from './fingerprint.ts';
import { HEADER, type SavedState } from './version-1.ts';

export const CHECKPOINT: FileKind = {
  magic: 'SILTCKPT',
  noun: 'checkpoint',
  digestName: 'sha256',
  // The platform's own is several times faster, and writing can wait for it.
  digest: async (bytes) => bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))),
};

/** The rest of the header is the state. */
interface Header {
  scene: Record<string, string>;
  solver?: SavedState['solver'];
}

export function checkpointSource(bytes: Uint8Array): FileSource {
  return sourceOf(CHECKPOINT, bytes, digest);
}

/** Makes the state of another scene fit this one, given the fields in which they differ. */
export type Adapter = (saved: SavedState, different: string[], theirs: Record<string, string>) => SavedState;

export function decodeCheckpoint(given: ResolvedScene, source: FileSource, adapt?: Adapter): SavedState {
  const [{ scene: theirs, ...state }, readColumns] = decodeFile<Header>(CHECKPOINT, source);
  const solver = state.solver ?? 'explicit';
  const scene = onSolver(given, solver);
  const different = differences(scene, theirs);
  if (adapt) return adapt({ particles: readColumns(), ...HEADER.read(state) }, different, theirs);
  if (different.length > 0) throw refusal(CHECKPOINT, `is of another scene: they differ in ${different.join(', ')}`);
  if (solver !== scene.solver) {
    throw refusal(CHECKPOINT, `is of the ${solver} solver, and this scene has the ${scene.solver} one`);
  }
  const saved = { particles: readColumns(), ...HEADER.read(state) };
  for (const field of [...DISPENSABLE, ...OPTIONAL])
    saved.particles[field].splice(ATTRIBUTES[field].stored(scene).length);
  // Some checkpoints do not list the materials that code has added.
  if (scene.maxParticles !== undefined) saved.changes.addedMaterials ??= [...new Set(saved.particles.materials[0])];
  return saved;
}
