import { expect, test } from 'vitest';
import { applyOverride } from '../../src/cli/overrides.ts';

function changed(assignment: string) {
  const scene = { gravity: [0, -9], materials: { water: { type: 'fluid' } }, colliders: [{}, { name: 'paddle' }] };
  applyOverride(scene, assignment);
  return scene;
}

test.each([
  ['materials.water.viscosity=.5', { materials: { water: { type: 'fluid', viscosity: 0.5 } } }],
  ['gravity = [1, 2]', { gravity: [1, 2] }],
  ['gravity[1]=-1e1', { gravity: [0, -10] }],
  ['colliders.0.container=true', { colliders: [{ container: true }, {}] }],
  ['colliders.paddle.boundary=stick', { colliders: [{}, { boundary: 'stick' }] }],
  ['colliders.2={"name":"a=b"}', { colliders: [{}, {}, { name: 'a=b' }] }],
  ['description="12"', { description: '12' }],
])('%s', (assignment, expected) => {
  expect(changed(assignment)).toMatchObject(expected);
});

test.each([
  ['gravity', /PATH=VALUE/],
  ['materials.watr.density=1', /materials has no "watr"; it has water/],
  ['colliders.oar.friction=1', /it has 0, paddle/],
  ['gravity.5=1', /gravity has no "5"/],
  ['gravity.length=0', /gravity has no "length"/],
  ['gravity.0.x=1', /gravity\.0 is a single value/],
  ['gravity=[1,', /--set gravity: .*expected/],
  ['__proto__.dim=2', /has no "__proto__"/],
])('%s is refused', (assignment, cause) => {
  expect(() => changed(assignment)).toThrow(cause);
});
