export interface FieldLayout {
  readonly offset: number;
  readonly words: number;
  readonly scalar: 'f32' | 'u32' | 'i32';
}

/** Where a WGSL struct keeps its fields. Reflected from a `layout.wgsl` at build time, with camelCase names. */
export interface StructLayout {
  readonly size: number;
  readonly fields: Readonly<Record<string, FieldLayout>>;
}

/**
 * Reads a layout as the build writes it, which is far shorter than the object. `rows u1,4,center f3` is one u32, four
 * bytes of padding and three f32.
 */
export function parseLayout<L extends StructLayout>(size: number, text: string): L {
  const fields: Record<string, FieldLayout> = {};
  let offset = 0;
  for (const [name, type] of text.split(',').map((field) => field.split(' '))) {
    if (type) fields[name] = { offset, words: Number(type.slice(1)), scalar: `${type[0]}32` as FieldLayout['scalar'] };
    offset += type ? 4 * fields[name].words : Number(name);
  }
  return { size, fields } as StructLayout as L;
}

export type StructValues<L extends StructLayout> = {
  [Name in keyof L['fields']]?: number | boolean | ArrayLike<number>;
};

export type StructFields<L extends StructLayout> = {
  [Name in keyof L['fields']]: L['fields'][Name]['words'] extends 1 ? number : number[];
};

function viewsOf(bytes: ArrayBuffer): Record<FieldLayout['scalar'], Float32Array | Uint32Array | Int32Array> {
  return { f32: new Float32Array(bytes), u32: new Uint32Array(bytes), i32: new Int32Array(bytes) };
}

/** The bytes of an array of structs. A field left out is zero, and what the struct lacks is left out. */
export function packStructs<L extends StructLayout>(layout: L, items: readonly StructValues<L>[]): ArrayBuffer {
  const bytes = new ArrayBuffer(layout.size * items.length);
  const views = viewsOf(bytes);
  items.forEach((item, index) => {
    for (const name in layout.fields) {
      const value = item[name];
      const { offset, scalar } = layout.fields[name];
      const at = (index * layout.size + offset) / 4;
      if (typeof value === 'object') views[scalar].set(value, at);
      else views[scalar][at] = Number(value ?? 0);
    }
  });
  return bytes;
}

/** Likewise, for a binding, which must hold at least one struct. */
export function packNonEmpty<L extends StructLayout>(layout: L, items: readonly StructValues<L>[]): ArrayBuffer {
  return packStructs(layout, items.length > 0 ? items : [{}]);
}

export function packStruct<L extends StructLayout>(layout: L, item: StructValues<L>): ArrayBuffer {
  return packStructs(layout, [item]);
}

export function unpackStruct<L extends StructLayout>(layout: L, bytes: ArrayBuffer, byteOffset = 0): StructFields<L> {
  const views = viewsOf(bytes);
  const fields = {} as Record<string, number | number[]>;
  for (const name in layout.fields) {
    const { offset, words, scalar } = layout.fields[name];
    const values: number[] = [];
    while (values.length < words) values.push(views[scalar][(byteOffset + offset) / 4 + values.length]);
    fields[name] = words === 1 ? values[0] : values;
  }
  return fields as StructFields<L>;
}

/** A 3x3 matrix as WGSL holds it, with each column padded to four words. */
export function paddedColumns(matrix: ArrayLike<number>): number[] {
  return [0, 3, 6].flatMap((first) => [matrix[first], matrix[first + 1], matrix[first + 2], 0]);
}
