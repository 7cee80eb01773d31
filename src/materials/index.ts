import * as z from 'zod/mini';
import type { Constants } from '../gpu/constants.ts';
import { positive } from '../math/vectors.ts';
import { custom, type CustomInput } from './custom.ts';
import { elastic, type ElasticInput } from './elastic.ts';
import { fluid, type FluidInput } from './fluid.ts';
import type { Behaviour, MaterialContext, MaterialModel } from './model.ts';
import { plastic, type PlasticInput } from './plastic.ts';
import { sand, type SandInput } from './sand.ts';
import { snow, type SnowInput } from './snow.ts';

/** One of a scene's `materials`. Its `type` picks the model. */
export type MaterialInput = FluidInput | ElasticInput | SandInput | SnowInput | PlasticInput | CustomInput;

const MODELS = [fluid, elastic, sand, snow, plastic, custom] as unknown as MaterialModel<MaterialInput>[];

export const MATERIAL_CONSTANTS: Constants = Object.assign({}, ...MODELS.map(({ constants }) => constants));

export interface Material extends Behaviour {
  name: string;
  type: MaterialInput['type'];
  color?: string;
  stiffnessField: string;
  input: MaterialInput;
}

const common = {
  density: z.optional(positive),
  color: z.optional(z.string().check(z.regex(/^#[0-9a-fA-F]{6}$/, 'must be a colour such as "#2a7fff"'))),
};

const [first, ...others] = MODELS.map(({ type, fields }) =>
  z.strictObject({ type: z.literal(type), ...common, ...fields }),
);

export const materialSchema = z.discriminatedUnion('type', [first, ...others]) as z.ZodMiniType<MaterialInput>;

export function resolveMaterial(name: string, input: MaterialInput, context: MaterialContext): Material {
  const model = MODELS.find(({ type }) => type === input.type)!;
  const { type, color } = input;
  const behaviour = model.resolve(input, context, name);
  const settings = { density: behaviour.density, ...behaviour.settings };
  return { name, type, color, input, stiffnessField: model.stiffnessField, ...behaviour, settings };
}

/** Past this, it is the Poisson ratio that makes a solid's waves fast. */
const NEARLY_INCOMPRESSIBLE = 0.499;

/** What to lower in a material that needs too many substeps, for its viscosity or else for its waves. */
export function costlyFields({ settings, stiffnessField }: Material, viscous: boolean): string[] {
  if (viscous) return ['maxViscosity' in settings ? 'maxViscosity' : 'viscosity'];
  return Number(settings.poissonRatio) > NEARLY_INCOMPRESSIBLE ? ['poissonRatio', stiffnessField] : [stiffnessField];
}
