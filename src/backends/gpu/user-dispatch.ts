import { SiltError } from '../../errors.ts';
import { dispatchShaders } from '../../generated/dispatch.ts';
import { exchangeShaders } from '../../generated/exchange.ts';
import type { BufferLike } from '../../gpu/buffers.ts';
import { bindStage } from '../../gpu/dispatch.ts';
import { checked } from '../../gpu/submit.ts';
import type { Stage } from '../../gpu/timestamps.ts';
import type { GpuBackend } from './backend.ts';
import { samplingFor } from './pieces.ts';
import { askingOf, listStages, questionModules } from './questions.ts';
import { workgroupsFor } from './stages.ts';
import { attributesModule } from './user-attributes.ts';

const USER_GROUP = 2;
const IMPORTS = 'import package::backends::gpu::user_types::{Block, Moment, Node, Particle, particle_at};';
/** What code may use of the questions, after its module. The minifier keeps the names that it finds in strings. */
const QUESTIONS = ['in_metres::sample_at', 'in_metres::raycast', 'sample::Sample', 'raycast::RayHit'];

/** A dispatch of the user's own, inside every frame. */
export interface Dispatch {
  after: 'binning' | 'grid' | 'frame';
  /** WGSL that defines `visit`. */
  code: string;
  /** For the bindings that `code` declares in group 2, in the order of their numbers from 0. */
  buffers?: readonly BufferLike[];
}

/** The imports for the questions that the code uses. A name that it declares is its own. */
function questionImports({ after, code }: Dispatch): { imports: string; asks: boolean } {
  const bare = code.replace(/\/\/.*|\/\*[^]*?\*\//g, ' ');
  const has = (pattern: string): boolean => new RegExp(pattern).test(bare);
  const free = QUESTIONS.map((path) => path.split('::')).filter(
    ([, name]) => !has(`\\b((fn|struct|alias|const|override|var)\\s+|var\\s*<[^>]*>\\s*)${name}\\b`),
  );
  const called = free.find(([module, name]) => module === 'in_metres' && has(`\\b${name}\\s*\\(`));
  if (called && after !== 'frame') {
    throw new SiltError('unsupported', `${called[1]} works only in a dispatch after "frame", not after "${after}".`);
  }
  const imports = free.map(([module, name]) => `import package::mpm::questions::${module}::${name};`).join('');
  return { imports, asks: called !== undefined };
}

export async function addUserDispatch(
  backend: GpuBackend,
  { after, code, buffers }: Required<Dispatch>,
): Promise<{ remove(): void; writesMaterial: boolean }> {
  const label = `The dispatch after ${after}`;
  const { attributes, dim } = backend.scene;
  const { imports, asks } = questionImports({ after, code });
  const conditions = {
    [`AFTER_${after.toUpperCase()}`]: true,
    READS_PARTICLES: true,
    WRITES_PARTICLES: true,
    UPDATES_GRID: true,
    HAS_ATTRIBUTES: attributes.length > 0,
    // Following a column is most of a sample's cost. Code that names neither the member nor the struct cannot read it.
    NO_SURFACE: !/\b(surface|Sample)\b/.test(code),
    ...(asks && samplingFor(backend.storage.scene, backend.scene)),
  };
  // On the first line, so that the linker's line numbers are the user's.
  const modules = {
    'user/code.wgsl': IMPORTS + imports + code,
    'user/attributes.wgsl': attributesModule(attributes),
    ...dispatchShaders,
    ...exchangeShaders,
    ...questionModules(backend.device, dim),
  };
  const kernel = await backend.solvers
    .compile(label, 'backends/gpu/user_dispatch', conditions, modules)
    .catch((cause) => {
      if (cause instanceof SiltError) throw cause;
      throw new SiltError('invalid-shader', `${label} does not compile: ${(cause as Error).message}`, { cause });
    });
  const slots = kernel().slots.filter(({ group }) => group === USER_GROUP);
  const missing = slots.find(({ binding }) => !buffers[binding]);
  if (missing)
    throw new SiltError('invalid-argument', `${label} needs buffers[${missing.binding}], for "${missing.name}".`);
  const named = Object.fromEntries(slots.map(({ name, binding }) => [name, buffers[binding]]));
  const group = slots.length > 0 && (await checked(backend.device, () => kernel().bind(named, USER_GROUP)));
  const lists = asks && (await checked(backend.device, () => askingOf(backend).own));
  const bind = (own: Record<string, GPUBuffer>): Stage => {
    const stage = bindStage(kernel(), { ...own, ...lists }, workgroupsFor(backend.storage).blocks);
    return {
      label,
      record(pass) {
        if (group) pass.setBindGroup(USER_GROUP, group);
        stage.record(pass);
      },
    };
  };
  // Questions are answered from a copy, which no call of `visit` writes.
  const remove = backend.extend({
    stage: `after ${after}`,
    bind: (own) => [...(asks ? listStages(backend, false) : []), bind(own)],
  });
  return { remove, writesMaterial: writesMaterial({ after, code }) };
}

/** Whether it may change a particle's material: by that member, or by making a whole particle. */
function writesMaterial({ after, code }: Dispatch): boolean {
  return (
    after === 'frame' && /\.\s*material\s*(\+\+|--|[-+*/%&|^]?=(?!=))|&[^;&]*\.\s*material|\bParticle\s*\(/.test(code)
  );
}
