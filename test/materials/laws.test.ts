// One particle's stress, against each model's definition. The parity tests carry these over to the GPU.
import fc from 'fast-check';
import { mat3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { resolveMaterial } from '../../src/materials/index.ts';
import { twinOf } from '../../src/materials/twins/index.ts';
import { createMat3 } from '../../src/math/vectors.ts';
import { largestGap } from '../solver/scenes.ts';

const LAWS = ['corotated', 'linear', 'neo-hookean'];
const CONTEXT = { cellSize: 0.01, head: 10, hasGravity: true, mixingLength: 0, softening: 1 };
const stretching = (x, y, z) => [x, 0, 0, 0, y, 0, 0, 0, z];

function specimen(input, context = {}) {
  const material = resolveMaterial('test', input, { ...CONTEXT, ...context });
  const [{ parameters }, update] = [material, twinOf(material)];
  const state = { deformation: createMat3(), history: new Float64Array(4) };
  /** Holds a velocity gradient for a second, and gives the Kirchhoff stress. */
  const strain = (gradient, steps = 2000) => {
    const stress = createMat3();
    for (let step = 0; step < steps; step++) update(parameters, state, Float64Array.from(gradient), 1 / steps, stress);
    return stress;
  };
  return { state, strain };
}

const pressureOf = (stress) => -(stress[0] + stress[4] + stress[8]) / 3;
const vonMisesOf = (stress) => Math.sqrt(1.5 * (mat3.frob(stress) ** 2 - 3 * pressureOf(stress) ** 2));

test.each([...LAWS.map((model) => ({ type: 'elastic', model })), { type: 'snow' }, { type: 'plastic' }])(
  "%j follows Hooke's law at small strains",
  (input) => {
    const { strain } = specimen({ ...input, youngModulus: 1e6, poissonRatio: 0.25 });
    expect(largestGap(strain(stretching(1e-4, -0.25e-4, -0.25e-4)), stretching(100, 0, 0))).toBeLessThan(0.1);
  },
);

describe.each(LAWS)('%s jelly', (model) => {
  const jelly = () => specimen({ type: 'elastic', model, youngModulus: 1e5 });

  test('is not stressed by being turned', () => {
    const { state, strain } = jelly();
    state.deformation.set(mat3.fromQuat(createMat3(), [0.5, 0.5, 0.5, 0.5]));
    expect(mat3.frob(strain(stretching(0, 0, 0)))).toBeLessThan(1e-6);
  });

  test.each([0.01, 1e-9, -0.01, -0.5, -2])('finds its shape again from a stretch of %d', (stretch) => {
    const { state, strain } = jelly();
    state.deformation[0] = stretch;
    // It gives way to its own stress, as if in a thick liquid.
    let stress = strain(stretching(0, 0, 0));
    for (let round = 0; round < 1000; round++)
      stress = strain(
        stress.map((value) => -value / 1e6),
        10,
      );
    expect(largestGap(state.deformation, createMat3())).toBeLessThan(1e-6);
  });
});

test('a fluid resists shear by its viscosity, and squeezing by its bulk modulus, and does not resist being pulled apart', () => {
  const honey = () => specimen({ type: 'fluid', viscosity: 10, bulkModulus: 1e6 });
  expect(honey().strain([0, 0, 0, 3, 0, 0, 0, 0, 0])[1]).toBeCloseTo(30, 9);
  expect(pressureOf(honey().strain(stretching(-0.01, 0, 0))) / 1e4).toBeCloseTo(1, 1);
  const pulled = honey();
  expect(pressureOf(pulled.strain(stretching(0.01, 0.01, 0.01)))).toBeCloseTo(0, 9);
  expect(pressureOf(pulled.strain(stretching(0, 0, 0)))).toBeCloseTo(0, 9);
});

test('a fluid resists the rate at which it is squeezed by a tenth of ρ c Δx, which damps sound', () => {
  const { strain } = specimen({ type: 'fluid', density: 1000, bulkModulus: 1e5 });
  const squeezed = pressureOf(strain(stretching(-0.01, 0, 0)));
  const held = pressureOf(strain(stretching(0, 0, 0)));
  expect((squeezed - held) / 0.01).toBeCloseTo(0.1 * 1000 * 10 * 0.01, 6);
});

test('eddies add a shear stress of ρ l² γ̇², up to a viscosity of a twentieth of ρ c Δx, and no tension', () => {
  const water = () => specimen({ type: 'fluid', viscosity: 0, bulkModulus: 1e5 }, { mixingLength: 0.002 });
  expect(water().strain([0, 0, 0, 30, 0, 0, 0, 0, 0])[1]).toBeCloseTo(1000 * 0.002 ** 2 * 30 ** 2, 9);
  expect(water().strain([0, 0, 0, 3000, 0, 0, 0, 0, 0])[1]).toBeCloseTo(0.05 * 1000 * 10 * 0.01 * 3000, 6);
  expect(pressureOf(water().strain(stretching(3, 0, 0)))).toBeCloseTo(0, 9);
});

test('the tension of a flowing fluid never does more work than its viscosity takes', () => {
  const entry = fc.double({ min: -1, max: 1, noNaN: true });
  const dissipates = fc.property(fc.array(entry, { minLength: 9, maxLength: 9 }), (gradient) => {
    const { state, strain } = specimen({ type: 'fluid', viscosity: 10 });
    state.history[0] = 5;
    const power = strain(gradient, 1).reduce((sum, stress, at) => sum + stress * gradient[at], 0);
    expect(power).toBeGreaterThan(-1e-12);
  });
  fc.assert(dissipates, { seed: 4, numRuns: 500 });
});

test.each([
  [30, 0],
  [40, 0],
  [30, 500],
  [0, 500],
])('sand of %d° and %d Pa flows at the Mohr-Coulomb limit in plane strain', (frictionAngle, cohesion) => {
  const { strain } = specimen({ type: 'sand', youngModulus: 1e7, frictionAngle, cohesion });
  strain(stretching(-1e-4, -1e-4, -1e-4));
  const stress = strain(stretching(0.01, -0.01, 0));
  const [radius, middle] = [(stress[0] - stress[4]) / 2, -(stress[0] + stress[4]) / 2];
  const angle = (frictionAngle * Math.PI) / 180;
  expect(middle).toBeGreaterThan(2000);
  expect(radius / (middle * Math.sin(angle) + cohesion * Math.cos(angle))).toBeCloseTo(1, 3);
});

test.each([0.01, 0.279, 3])(
  'the friction of sand at an inertial number of %d is that of Jop et al. (2006)',
  (number) => {
    const [grainSize, density, frictionAngle] = [0.5, 1500, 21];
    const { strain } = specimen({ type: 'sand', youngModulus: 1e7, frictionAngle, grainSize, density });
    const pressure = pressureOf(strain(stretching(-1e-4, -1e-4, -1e-4)));
    const rate = number / (grainSize * Math.sqrt(density / 0.6 / pressure));
    const stress = strain(stretching(rate / 2, -rate / 2, 0));
    const [least, greatest] = [1, 1.68].map((rise) =>
      Math.sin(Math.atan(rise * Math.tan((frictionAngle * Math.PI) / 180))),
    );
    const friction = (stress[0] - stress[4]) / 2 / pressureOf(stress);
    expect(friction).toBeCloseTo(
      least + (greatest - least) / (1 + (0.279 / number) * Math.sqrt(pressureOf(stress) / pressure)),
      3,
    );
  },
);

test('sand that was pulled apart bears no load until it is back at its first volume', () => {
  const { strain } = specimen({ type: 'sand', youngModulus: 1e6 });
  expect(mat3.frob(strain(stretching(0.2, 0.2, 0)))).toBe(0);
  expect(mat3.frob(strain(stretching(-0.199, -0.199, 0)))).toBe(0);
  expect(pressureOf(strain(stretching(-0.002, -0.002, 0)))).toBeGreaterThan(1000);
});

test('clay flows at its yield stress, keeps its volume, and springs back only by its yield strain', () => {
  const { state, strain } = specimen({ type: 'plastic', youngModulus: 1e6, poissonRatio: 0.25, yieldStress: 1200 });
  expect(vonMisesOf(strain(stretching(0.1, -0.05, -0.05)))).toBeCloseTo(1200, 3);
  expect(mat3.determinant(state.deformation)).toBeCloseTo(1, 4);
  expect(vonMisesOf(strain(stretching(-0.001, 0.0005, 0.0005)))).toBeLessThan(1);
});

test('snow yields at its critical strains, and is stiffer once packed and softer once torn', () => {
  const snow = () => specimen({ type: 'snow', youngModulus: 1e5, poissonRatio: 0 });
  const stressAt = (stretch, logVolume) =>
    1e5 * (stretch - 1) * stretch * Math.exp(10 * (1 - Math.exp(logVolume) / stretch));
  expect(snow().strain(stretching(-0.1, 0, 0))[0] / stressAt(0.975, -0.1)).toBeCloseTo(1, 3);
  expect(snow().strain(stretching(0.1, 0, 0))[0] / stressAt(1.0075, 0.1)).toBeCloseTo(1, 3);
});
