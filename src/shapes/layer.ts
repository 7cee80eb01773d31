import * as z from 'zod/mini';
import { positive, type Dim } from '../math/vectors.ts';
import { heightfield, type HeightfieldInput } from './heightfield.ts';
import { kindSchema, type Fault, type ShapeKind } from './kind.ts';
import { countOf, groupsFault, numbersSchema, type Numbers } from './numbers.ts';
import { scans } from './on-demand.ts';

const MAX_OUTLINE = 20_000;

/** What lies between two terrains, or to a depth over or under one. Give two of `bottom`, `top` and `depth`. */
export interface LayerInput {
  type: 'layer';
  bottom?: HeightfieldInput;
  top?: HeightfieldInput;
  /** Metres, measured upright. */
  depth?: number;
  /** Keeps to the inside of this outline on the map: the two level coordinates of each vertex. In 2D, from one x to another. */
  polygon?: Numbers;
}

function layerFault({ bottom, top, depth, polygon }: LayerInput, dim: Dim): Fault | undefined {
  if ([bottom, top, depth].filter((each) => each !== undefined).length !== 2) {
    return [depth ? 'depth' : bottom ? 'top' : 'bottom', 'a layer takes two of "bottom", "top" and "depth"'];
  }
  if (bottom?.frames ?? top?.frames)
    return [bottom?.frames ? 'bottom' : 'top', 'only a collider deforms; remove "frames"'];
  if (!polygon) return undefined;
  if (dim === 3) return groupsFault('polygon', polygon, { item: 'vertex', width: 2, least: 3, most: MAX_OUTLINE });
  return countOf(polygon) === 2 ? undefined : ['polygon', 'in 2D is two numbers: from one x to another'];
}

export const layer: ShapeKind<LayerInput> = {
  type: 'layer',
  upright: true,
  fields(dim) {
    const terrain = z.optional(kindSchema(heightfield, dim));
    return { bottom: terrain, top: terrain, depth: z.optional(positive), polygon: numbersSchema };
  },
  fault: layerFault,
  geometry: (input, dim, cellSize) => scans().layerGeometry(input, dim, cellSize),
};
