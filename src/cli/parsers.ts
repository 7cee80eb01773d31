// Reads the values of options.
import { InvalidArgumentError } from 'commander';
import { suggest } from '../arguments.ts';

/** `Number` alone takes blank text for 0. */
const numberIn = (text: string): number => (text.trim() ? Number(text) : NaN);

export function nonNegative(text: string): number {
  const value = numberIn(text);
  if (!(Number.isFinite(value) && value >= 0))
    throw new InvalidArgumentError('Expected a number such as 0.5, not below 0.');
  return value;
}

export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = numberIn(text);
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
  const parts = text.replace(/^\[|\]$/g, '').split(',');
  const values = parts.map(numberIn);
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

/** Like `listOf`, for names that only the scene knows. */
export function nameList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

/** An unset shell variable must not send a run, and its --overwrite, to the working folder. */
export function folderName(text: string): string {
  if (text === '') throw new InvalidArgumentError('Expected the name of a folder.');
  return text;
}
