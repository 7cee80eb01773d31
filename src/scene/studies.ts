// All that `parts.studies` holds.
export { resolveAbsorbers } from './absorbers.ts';
export { openRegions } from './open-regions.ts';
export {
  alignedOrigin,
  fittedCellSize,
  periodicWarnings,
  periodOf,
  refuseLongerThanPeriod,
  withOpenEnds,
} from './periodic.ts';
export { resolveReaction } from './resolve-reaction.ts';
