import { SiltError } from '../errors.ts';
import { utf8 } from '../io/bytes.ts';
import { parseJson } from '../io/read/json.ts';

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;

/** JSON, or else a plain word, which spares the user quotes inside quotes. */
function parseValue(text: string, path: string): unknown {
  if (/^([[{"]|(true|false|null)$)/.test(text)) return parseJson({ name: `--set ${path}`, bytes: utf8(text) });
  return text === '' || Number.isNaN(Number(text)) ? text : Number(text);
}

/** What the members of a container are called: an item of a list by its `name` if it has one. */
function namesIn(container: Container): string[] {
  return Object.entries(container).map(([key, member]) =>
    Array.isArray(container) && isContainer(member) && typeof member.name === 'string' ? member.name : key,
  );
}

function keyOf(container: Container, step: string): string | undefined {
  return Object.hasOwn(container, step) && !(Array.isArray(container) && step === 'length')
    ? step
    : Object.keys(container)[namesIn(container).indexOf(step)];
}

/** Applies "bodies.0.velocity=[1,0]" or "colliders.paddle.friction=0.2" to a scene as it was read. */
export function applyOverride(scene: unknown, assignment: string): void {
  const [, path, text] = /^\s*([^=]*?)\s*=\s*(.*?)\s*$/s.exec(assignment) ?? [];
  const refuse = (problem: string): SiltError =>
    new SiltError('invalid-argument', `--set ${path || assignment}: ${problem}`);
  if (!path) throw refuse('expected PATH=VALUE, such as materials.water.viscosity=0.5.');

  const steps = path.replace(/\[([^\]]*)\]/g, '.$1').split('.');
  let container = scene;
  for (const [depth, step] of steps.entries()) {
    const parent = steps.slice(0, depth).join('.') || 'the scene';
    if (!isContainer(container)) throw refuse(`${parent} is a single value, with no "${step}" in it.`);
    const isLast = depth === steps.length - 1;
    const canBeNew = isLast && (!Array.isArray(container) || step === String(container.length));
    const key = keyOf(container, step) ?? (canBeNew ? step : undefined);
    if (key === undefined) {
      const known = namesIn(container).slice(0, 20).join(', ') || 'nothing';
      throw refuse(`${parent} has no "${step}"; it has ${known}. What the file leaves out must be set as a whole.`);
    }
    if (isLast) {
      const value = parseValue(text, path);
      // Not an assignment, which would treat "__proto__" as more than a key.
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
    }
    container = container[key];
  }
}
