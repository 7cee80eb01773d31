// The twin's stages that a plain scene never runs. A page fetches them with the first frame that does.
export { seep } from '../../mpm/colliders/seepage.ts';
export { clearTouches, measureTouches } from '../../mpm/colliders/touches.ts';
export { finish } from '../../mpm/exchange/finish.ts';
export { exchange } from '../../mpm/exchange/to-particles.ts';
export { classify } from '../../mpm/multifield/classify.ts';
export { couple, shareFills, weighFields } from '../../mpm/multifield/couple.ts';
export { findFragments } from '../../mpm/multifield/fragments.ts';
export { findNormals } from '../../mpm/multifield/normals.ts';
export { emit } from '../../mpm/regions/emit.ts';
export { pin } from '../../mpm/regions/pin.ts';
export { sink } from '../../mpm/regions/sink.ts';
export { bearSleepers } from '../../mpm/sleep/sleepers.ts';
export { wake } from '../../mpm/sleep/wake.ts';
export { applyTension } from '../../mpm/tension/tension.ts';
