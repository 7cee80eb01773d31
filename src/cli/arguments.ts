import { InvalidArgumentError } from 'commander';
import { suggest } from '../arguments.ts';
import { openScene, type OpenedScene } from '../node/load-scene.ts';
import { seedingWarnings } from '../scene/seeding-warnings.ts';
import { budgetWarnings } from '../simulation/budget.ts';
import { applyOverride } from './overrides.ts';

/** Of every command that takes a scene. */
export interface SceneOptions {
  set?: string[];
  duration?: number;
  json?: boolean;
}

export async function sceneFromArguments(source: string, { set = [], duration }: SceneOptions): Promise<OpenedScene> {
  const assignments = duration === undefined ? set : [...set, `duration=${duration}`];
  const scene = await openScene(source, (given) =>
    assignments.forEach((assignment) => applyOverride(given, assignment)),
  );
  for (const warning of [...seedingWarnings(scene), ...budgetWarnings(scene)]) console.error(`warning: ${warning}`);
  return scene;
}

export function nonNegative(text: string): number {
  const value = text.trim() ? Number(text) : NaN;
  if (!(Number.isFinite(value) && value >= 0))
    throw new InvalidArgumentError('Expected a number such as 0.5, not below 0.');
  return value;
}

export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = text.trim() ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

export function numberList(text: string): number[] {
  const values = text
    .replace(/^\[|\]$/g, '')
    .split(',')
    .map((part) => (part.trim() ? Number(part) : NaN));
  if (!values.every(Number.isFinite)) throw new InvalidArgumentError('Expected numbers separated by commas.');
  return values;
}

/** Names separated by commas, in any letter case. A repeated option adds to the list. */
export function listOf<Name extends string>(choices: readonly Name[]): (text: string, earlier?: Name[]) => Name[] {
  return (text, earlier = []) => {
    const names = text.split(',').map((part) => {
      const name = choices.find((choice) => choice.toLowerCase() === part.trim().toLowerCase());
      if (!name) throw new InvalidArgumentError(`"${part}" is not known; ${suggest(part.trim(), choices)}`);
      return name;
    });
    return [...new Set([...earlier, ...names])];
  };
}
