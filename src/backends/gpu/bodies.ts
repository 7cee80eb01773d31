// Named bodies on the GPU. Nothing is allocated or compiled before the first call.
import { BodySumsLayout, IdRangeLayout, PushLayout } from '../../generated/mpm.ts';
import { populationShaders } from '../../generated/population.ts';
import { createStorage, uploadStorage, uploadUniform } from '../../gpu/buffers.ts';
import { packStruct, packStructs, unpackStruct } from '../../gpu/struct.ts';
import { mapAxes } from '../../math/vectors.ts';
import { joinWords } from '../../math/wide.ts';
import type { BodySums, IdRange, Push } from '../../mpm/body-sums.ts';
import { fromMiddle, GRID_CELLS, toGrid } from '../../scene/lattice.ts';
import { overRows, release, type Host } from './between-frames.ts';
import { BODY_UNITS } from './constants.ts';
import { heaviest } from './uniforms.ts';

/** More would only queue at the sums. */
const SUMMING_WORKGROUPS = 64;

/** The places of the sums are those of `terms_of` in `shaders/mpm/bodies.wgsl`. */
function unpackSums(bytes: ArrayBuffer, body: number, densityUnit: number): BodySums {
  const { words } = unpackStruct(BodySumsLayout, bytes, body * BodySumsLayout.size);
  const sum = (at: number): number => joinWords(words, 2 * at) / BODY_UNITS;
  const mean = (at: number): number => sum(3) && sum(at) / sum(3);
  return {
    count: sum(7),
    density: densityUnit * sum(3),
    position: mapAxes((axis) => mean(axis) + GRID_CELLS / 2),
    velocity: mapAxes((axis) => mean(4 + axis)),
    angularMomentum: mapAxes((axis) => mean(8 + axis)),
    spread: Float64Array.from([11, 24, 26, 24, 15, 25, 26, 25, 19], mean),
    fit: Float64Array.from([12, 13, 14, 16, 17, 18, 20, 21, 22], mean),
  };
}

export class BodyTable {
  /** Those whose rest positions are on the GPU, with where each begins. */
  private uploaded = new Map<IdRange, number>();

  constructor(private readonly host: Host) {}

  async measure(bodies: readonly IdRange[]): Promise<BodySums[]> {
    const { scene, storage } = this.host;
    if (bodies.some((body) => !this.uploaded.has(body))) this.upload(bodies);
    const [bytes] = await this.sum(bodies, undefined, (sums) => storage.reader.read([sums]));
    return bodies.map((_, at) => unpackSums(bytes, at, heaviest(scene)));
  }

  push(body: IdRange, push: Push): void {
    // The fit plays no part, so any positions will do.
    if (!this.host.storage.buffers.rest_positions) this.upload([]);
    this.sum([body], push, () => {});
  }

  private upload(bodies: readonly IdRange[]): void {
    const all = bodies.map((body) => body.restPositions());
    const numbers = new Float32Array(all.reduce((total, { length }) => total + length, 0));
    let first = 0;
    this.uploaded = new Map();
    all.forEach((positions, at) => {
      numbers.set(positions, first);
      this.uploaded.set(bodies[at], first);
      first += positions.length;
    });
    this.host.storage.upload({ rest_positions: numbers.buffer });
  }

  private sum<T>(bodies: readonly IdRange[], push: Push | undefined, read: (sums: GPUBuffer) => T): T {
    const { host } = this;
    const { scene } = host;
    const { device } = host.storage;
    const ranges = bodies.map((body) => ({ ...body, firstRest: this.uploaded.get(body) }));
    const point = push?.point && fromMiddle(toGrid(scene, push.point));
    const units = { densityUnit: heaviest(scene), massUnit: heaviest(scene) * scene.particleVolume };
    const own = {
      id_ranges: uploadStorage(device, 'id ranges', packStructs(IdRangeLayout, ranges)),
      body_sums: createStorage(device, 'body sums', bodies.length * BodySumsLayout.size),
      push: uploadUniform(
        device,
        'push',
        packStruct(PushLayout, { ...push, ...units, point, hasPoint: Boolean(point) }),
      ),
    };
    const kernel = host.kernels.always.survey.sibling('bodies', 'mpm/bodies.wgsl', populationShaders);
    const sums = [kernel.variant({ CENTERS: true }), kernel].map((each) =>
      overRows(host, each, own, SUMMING_WORKGROUPS),
    );
    if (push) sums.push(overRows(host, kernel.variant({ PUSHES: true, WRITES_PARTICLES: true }), own));
    host.submit(sums, Boolean(push));
    const result = read(own.body_sums);
    for (const buffer of Object.values(own)) release(host, buffer);
    return result;
  }
}
