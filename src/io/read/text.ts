// Lines, words and numbers, as every text format reads them.
import type { SiltError } from '../../errors.ts';
import { badFile, type InputFile } from './input.ts';

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

export function badLine(file: InputFile, line: number, problem: string): SiltError {
  return badFile(file, `line ${line}: ${problem}`);
}

/** The start of something from a file, with its control characters made visible. */
export function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 80));
}

/** The lines that are not blank, trimmed, under any line ends. */
export function* linesOf(text: string, first = 1): Generator<Line, undefined> {
  let number = first;
  for (const match of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const content = match[1].trim();
    if (content) yield { number, text: content };
    number++;
  }
}

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** `Number` alone also takes "", "0x1F" and "Infinity", and `parseFloat` takes the start of "1.2.3". */
export function isPlainNumber(word: string): boolean {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(word) && Number.isFinite(Number(word));
}

/** Scanners write "nan" for a normal or a colour that they could not estimate. */
export function numberOrNaNOn(file: InputFile, line: number, word: string): number {
  return /^[+-]?(nan|inf|infinity)$/i.test(word) ? NaN : numberOn(file, line, word);
}

export function numberOn(file: InputFile, line: number, word: string): number {
  if (isPlainNumber(word)) return Number(word);
  throw badLine(file, line, `${quoted(word)} is not a plain number such as 0.5 or -2e3.`);
}
