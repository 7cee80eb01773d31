import { SiltError } from '../../errors.ts';
import { materialsShaders } from '../../generated/materials.ts';
import { mathShaders } from '../../generated/math.ts';
import { solidsShaders } from '../../generated/solids.ts';
import { link } from '../../gpu/wesl/link.ts';
import type { Material } from '../../materials/index.ts';
import type { Dim } from '../../math/vectors.ts';

const PRELUDE = 'materials/custom.wgsl';
const SIGNATURE =
  'fn update(parameters: Parameters, state: ptr<function, State>, gradient: mat3x3f, dt: f32) -> mat3x3f';
const CALLER =
  'fn silt_calls(state: ptr<function, State>) -> mat3x3f { return update(Parameters(), state, mat3x3f(), 0f); }';
/** As WGSL counts lines. */
const LINE_BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;

/** One member to a line, after the first. A struct cannot be empty. */
function parametersStruct(names: readonly string[]): string {
  return `struct Parameters {\n${(names.length > 0 ? names : ['unused']).map((name) => `${name}: f32,\n`).join('')}}\n`;
}

async function firstError(device: GPUDevice, code: string): Promise<GPUCompilationMessage | undefined> {
  // Keeps the error from also being reported as an uncaptured one.
  device.pushErrorScope('validation');
  const module = device.createShaderModule({ code });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  return messages.find(({ type }) => type === 'error');
}

/**
 * The module of a user's own material. The linker rewrites source, so theirs is first compiled by itself, as written,
 * where the compiler's lines are their lines.
 */
export async function customModule(
  device: GPUDevice,
  dim: Dim,
  { name, parameters, source }: Material,
): Promise<string> {
  const { wgsl, file = 'wgsl' } = source!;
  const fault = (place: string, message: string): SiltError =>
    new SiltError('invalid-shader', `materials.${name}: ${place}: ${message}`);
  const names = Object.keys(parameters);
  const struct = parametersStruct(names);
  const sources = { ...mathShaders, ...solidsShaders, ...materialsShaders };
  const before = struct + link({ sources, root: PRELUDE, constants: { DIM: dim } }, 'package_').code;
  const lines = wgsl.split(LINE_BREAK);

  const error = await firstError(device, before + wgsl);
  if (error) {
    const line = error.lineNum - before.split(LINE_BREAK).length + 1;
    const member = names[error.lineNum - 2];
    if (line < 1) throw fault(member ? `parameters.${member}` : file, error.message);
    throw fault(`${file}:${line}:${error.linePos}`, `${error.message}\n  ${(lines[line - 1] ?? '').trim()}`);
  }
  if (await firstError(device, `${before}${wgsl}\n${CALLER}`)) throw fault(file, `must define ${SIGNATURE}`);
  const bound = lines.findIndex((line) => /^[^/]*@\s*(group|compute)\b/.test(line));
  if (bound >= 0) throw fault(`${file}:${bound + 1}`, 'a material has no bindings or entry points; use "parameters"');
  return `${sources[PRELUDE]}\n${struct}${wgsl}`;
}
