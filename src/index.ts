export { SiltError, type SiltErrorCode } from './errors.ts';
export { CpuSimulation } from './simulation/cpu.ts';
export { Simulation } from './simulation/gpu.ts';

export type { WithTypedArrays } from './arguments.ts';
export type { Dispatch } from './backends/gpu/user-dispatch.ts';
export type { ParticleView, ViewOptions } from './backends/gpu/view.ts';
export type { BufferLike } from './gpu/buffers.ts';
export type { MaterialInput } from './materials/index.ts';
export type { MaterialState, MaterialUpdate } from './materials/model.ts';
export type { Up } from './math/up.ts';
export type { Mat3 } from './math/vectors.ts';
export type { AttributeValues } from './scene/attributes.ts';
export type { ForceInput } from './scene/forces.ts';
export type { ReactionInput } from './scene/reactions.ts';
export type {
  BodyInput,
  ColliderInput,
  EmitterInput,
  EventInput,
  PinInput,
  ProbeInput,
  RegionInput,
  Scene,
  SinkInput,
} from './scene/schema.ts';
export type { AbsorberInput, GaugeInput, InletInput, OutletInput, PeriodicInput } from './scene/study-schema.ts';
export type { ShapeInput } from './shapes/index.ts';
export type { Numbers } from './shapes/numbers.ts';
export type { PoseInput } from './shapes/pose.ts';
export type { ColliderMove } from './simulation/commands.ts';
export type { Ray, RayHit, Sample, SamplePoints } from './simulation/answers.ts';
export type { ColliderDeformation } from './scene/deformation.ts';
export type {
  BodyState,
  ColliderState,
  Cost,
  DefaultField,
  Energy,
  GaugeReading,
  LeftBehind,
  ParticleField,
  ParticleFields,
  Particles,
  ProbeReading,
  PushInput,
  ReadOptions,
  Restored,
  RestoreOptions,
  Simulator,
  Stats,
  Touch,
} from './simulation/simulator.ts';
