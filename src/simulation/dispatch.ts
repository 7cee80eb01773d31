// What `addDispatch` needs to know at the call. The code that compiles a dispatch is loaded on demand.
import { checkArgument, checkOptions, suggest } from '../arguments.ts';
import type { Dispatch } from '../backends/gpu/user-dispatch.ts';
import { SiltError } from '../errors.ts';
import { asBinding } from '../gpu/buffers.ts';

const POINTS = ['binning', 'grid', 'frame'];

/** Gives a copy, which later changes to the caller's own cannot reach. */
export function checkDispatch(dispatch: Dispatch): Required<Dispatch> {
  checkOptions('dispatch', dispatch, { after: 'any', code: 'any', buffers: 'any' });
  const { after, code, buffers = [] } = dispatch;
  if (!POINTS.includes(after)) {
    throw new SiltError('invalid-argument', `after: cannot be "${after}"; ${suggest(after, POINTS)}`);
  }
  checkArgument(typeof code === 'string', 'dispatch.code', 'WGSL text', code);
  checkArgument(Array.isArray(buffers), 'dispatch.buffers', 'an array', buffers);
  const bindings = buffers.map((given, at) => {
    const binding = typeof given === 'object' && given ? asBinding(given) : given;
    checkArgument(
      !given || typeof binding.buffer?.usage === 'number',
      `dispatch.buffers[${at}]`,
      'a GPUBuffer or a GPUBufferBinding',
      given,
    );
    return binding;
  });
  return { after, code, buffers: bindings };
}
