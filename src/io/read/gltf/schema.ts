// The fields of glTF that shape a mesh. Parsing drops all others, so that a fault in a material or a texture is harmless.
import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import { show } from '../../../errors.ts';
import { badFile, type InputFile } from '../input.ts';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = 'EXT_meshopt_compression';
/** The same fields under a newer name, which the library does not know. Its decoder reads both. */
export const NEWER_MESHOPT = 'KHR_meshopt_compression';
export const INSTANCING = 'EXT_mesh_gpu_instancing';

const whole = z.int().check(z.nonnegative());
const offset = z._default(whole, 0);
const wholes = z._default(z.array(whole), []);
const names = z._default(z.array(z.string()), []);
const attributes = z.record(z.string(), whole);
const weights = z.optional(z.array(z.number()));
const numbers = (length: number): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniNumber<number>>> =>
  z.optional(z.array(z.number()).check(z.length(length)));
const componentType = z.literal([5120, 5121, 5122, 5123, 5125, 5126, 5130]);
const place = { bufferView: whole, byteOffset: offset };
const meshopt = z.optional(
  z.object({
    buffer: whole,
    byteOffset: offset,
    byteLength: whole,
    byteStride: whole,
    count: whole,
    mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
    filter: z.optional(z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR'])),
  }),
);

/** An item of each top-level list. Only those in use are checked. */
const ITEMS = {
  scenes: z.object({ nodes: wholes }),
  nodes: z.object({
    children: wholes,
    mesh: z.optional(whole),
    skin: z.optional(whole),
    matrix: numbers(16),
    translation: numbers(3),
    rotation: numbers(4),
    scale: numbers(3),
    weights,
    extensions: z.optional(z.object({ [INSTANCING]: z.optional(z.object({ attributes })) })),
  }),
  meshes: z.object({
    weights,
    primitives: z.array(
      z.object({
        attributes,
        indices: z.optional(whole),
        mode: z._default(z.literal([0, 1, 2, 3, 4, 5, 6]), 4),
        targets: z._default(z.array(attributes), []),
        extensions: z.optional(z.object({ [DRACO]: z.optional(z.object({ bufferView: whole, attributes })) })),
      }),
    ),
  }),
  animations: z.object({
    name: z.optional(z.string()),
    channels: z.array(z.object({ sampler: whole, target: z.object({ node: z.optional(whole), path: z.string() }) })),
    samplers: z.array(
      z.object({
        input: whole,
        output: whole,
        interpolation: z._default(z.enum(['LINEAR', 'STEP', 'CUBICSPLINE']), 'LINEAR'),
      }),
    ),
  }),
  skins: z.object({ joints: z.array(whole), inverseBindMatrices: z.optional(whole) }),
  accessors: z.object({
    bufferView: z.optional(whole),
    byteOffset: offset,
    componentType,
    normalized: z.optional(z.boolean()),
    count: whole,
    type: z.enum(['SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4']),
    sparse: z.optional(
      z.object({ count: whole, indices: z.object({ ...place, componentType }), values: z.object(place) }),
    ),
  }),
  bufferViews: z.object({
    buffer: whole,
    byteOffset: offset,
    byteLength: whole,
    byteStride: z.optional(whole),
    extensions: z.optional(z.object({ [MESHOPT]: meshopt, [NEWER_MESHOPT]: meshopt })),
  }),
  buffers: z.object({ uri: z.optional(z.string()) }),
};

const ROOT = z.object({
  scene: z._default(whole, 0),
  animations: z._default(z.array(z.unknown()), []),
  extensionsRequired: names,
});

type List = keyof typeof ITEMS;
export type Item<Name extends List> = z.output<(typeof ITEMS)[Name]>;

/** The JSON of a glTF file. Errors give the path of the field. */
export class Source {
  readonly file: InputFile;
  readonly root: z.output<typeof ROOT>;
  readonly #json: Record<string, unknown>;

  constructor(file: InputFile, json: unknown) {
    this.file = file;
    this.#json = json as Record<string, unknown>;
    const header = z.safeParse(z.object({ asset: z.object({ version: z.coerce.string() }) }), json);
    if (!header.success) throw badFile(file, 'this is not glTF: it has no "asset" with a "version".');
    const { version } = header.data.asset;
    if (!/^2\b/.test(version)) throw badFile(file, `this is glTF ${show(version)}. Export it as glTF 2.0.`);
    this.root = this.#parse(ROOT, json, []);
  }

  count(list: List): number {
    const items = this.#json[list] ?? [];
    if (!Array.isArray(items)) throw badFile(this.file, `${list} cannot be ${show(items)}.`);
    return items.length;
  }

  item<Name extends List>(list: Name, index: number): Item<Name> {
    const count = this.count(list);
    if (index >= count) throw badFile(this.file, `it uses ${list}[${index}], but there are only ${count}.`);
    return this.#parse(ITEMS[list], (this.#json[list] as unknown[])[index], [list, index]) as Item<Name>;
  }

  #parse<Schema extends z.ZodMiniType>(schema: Schema, value: unknown, start: PropertyKey[]): z.output<Schema> {
    const result = z.safeParse(schema, value, { reportInput: true });
    if (result.success) return result.data;
    const [{ path, input }] = result.error.issues;
    const field = toDotPath([...start, ...path]);
    throw badFile(this.file, `${field} ${input === undefined ? 'is missing' : `cannot be ${show(input)}`}.`);
  }
}
