import { badFile, checkLimit, INPUT_LIMITS, textOf, type InputFile } from './input.ts';
import { badLine, isPlainNumber, quoted } from './text.ts';

const SEPARATORS = [',', ';', '\t', '|', ' '];
/** How far down a file its header may be, in characters. */
const HEADER_REACH = 1 << 16;
/** A longer heading names no column that is read, and would be slow to match. */
const LONGEST_HEADING = 64;
const PARAVIEW_NAMES = new Map(
  ['x', 'y', 'z'].flatMap((axis, index) => [
    [`points:${index}`, axis],
    [`velocity:${index}`, `v${axis}`],
  ]),
);
const SUMMARY_LABEL = /^((grand |sub)?totals?|sum|mean|average):?$/i;
const SI_UNITS = new Set(['m', 'm/s']);

/** Splits "# X (m)" into the name "x" and the unit "m". A space within a name counts as "_". */
function parseHeading(heading: string): { name: string; unit?: string } {
  const text = heading
    .replace(/^[\s"#/]*/, '')
    .replace(/\s+/g, ' ')
    .toLowerCase();
  if (text.length > LONGEST_HEADING) return { name: text };
  const [, name, unit] = /^(.*?) ?(?:[([](.*)[)\]])?[ "]*$/.exec(text)!;
  return { name: PARAVIEW_NAMES.get(name) ?? name.replace(/:(?=\d$)| /g, '_'), unit };
}

/** Spaces part "x (m)" into two cells, which head one column. */
function withUnitsAttached(cells: string[]): string[] {
  const isUnit = (cell = ''): boolean => /^[([].*[)\]]$/.test(cell);
  return cells.flatMap((cell, at) => (isUnit(cell) ? [] : isUnit(cells[at + 1]) ? cell + cells[at + 1] : cell));
}

/** The first line that names x and y, and the separator under which it does. */
function findHeader(file: InputFile, text: string): { line: number; offset: number; separator: string } {
  let line = 1;
  for (const { 1: content, index } of text.slice(0, HEADER_REACH).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const separator = SEPARATORS.find((candidate) => {
      const names = content.split(candidate).map((heading) => parseHeading(heading).name);
      // Under spaces a sentence could pass for a header.
      const isSentence = candidate === ' ' && !['x', 'id'].includes(names.find(Boolean) ?? '');
      return names.includes('x') && names.includes('y') && !isSentence;
    });
    // NumPy and CloudCompare write the header as a comment.
    if (separator) return { line, offset: index + /^(?:(?:#|\/\/) *)?/.exec(content)![0].length, separator };
    line++;
  }
  throw badFile(file, 'found no header row that names the columns x and y, such as "x,y,z". The file must be UTF-8.');
}

/**
 * The numeric columns of a table that are among `wanted` or `inAnyUnit`, whatever its separator and the rows above its
 * header.
 */
export async function parseCsvColumns(
  file: InputFile,
  wanted: string[],
  inAnyUnit: string[] = [],
): Promise<Map<string, number[]>> {
  const { default: papa } = await import('papaparse');
  const text = textOf(file);
  const { line: headerLine, offset, separator } = findHeader(file, text);
  const columns = new Map<string, number[]>();
  let names: string[] | undefined;
  /** The columns up to the last that has a heading. */
  let width = 0;
  let [line, nextLine] = [headerLine, headerLine];
  const marks = new DecimalMarks(file);

  const readHeader = (cells: string[]): string[] =>
    cells.map(parseHeading).map(({ name, unit }) => {
      if (!wanted.includes(name) && !inAnyUnit.includes(name)) return name;
      if (columns.has(name)) throw badLine(file, line, `there are two columns "${name}".`);
      if (unit && wanted.includes(name) && !SI_UNITS.has(unit)) {
        throw badLine(file, line, `column "${name}" is in "${unit}". Give metres and metres a second.`);
      }
      columns.set(name, []);
      return name;
    });
  const readRow = (cells: string[], names: string[]): void => {
    const summary = cells.find((cell) => SUMMARY_LABEL.test(cell));
    if (summary) throw badFile(file, `line ${line} is labelled "${summary}", so it is not a particle. Remove it.`);
    // In a short row nothing tells which value is missing, so those after it would land in the wrong columns.
    const isLong = cells.slice(names.length).some(Boolean);
    if (isLong || cells.length < width) {
      const hint = isLong && separator === ',' ? ' With decimal commas, separate the values by semicolons.' : '';
      throw badFile(file, `line ${line} has ${cells.length} values but the header has ${width}.${hint}`);
    }
    for (let at = 0; at < width; at++) columns.get(names[at])?.push(marks.parse(cells[at], names[at], line));
    checkLimit(file, columns.get('x')?.length ?? 0, INPUT_LIMITS.points, 'rows');
  };

  // The parser takes one kind of line end for the whole file.
  papa.parse<string[]>(text.slice(offset).replace(/\r\n?/g, '\n'), {
    delimiter: separator,
    newline: '\n',
    chunkSize: 1 << 22,
    step({ data, errors }: { data: string[]; errors: { message: string }[] }) {
      line = nextLine++;
      // A quoted value may run over several lines.
      for (const cell of data) if (cell.includes('\n')) nextLine += cell.split('\n').length - 1;
      if (errors.length > 0) throw badLine(file, line, `${errors[0].message}.`);
      const cells = data.map((cell) => cell.trim()).filter((cell) => cell || separator !== ' ');
      // In a column of text "#" may begin a label, and a spreadsheet's "#N/A" is a missing value.
      const isComment = names && (columns.has(names[0]) || cells.length === 1) && /^#(?![A-Z]{3}|N\/A)/.test(cells[0]);
      if (isComment || !cells.some(Boolean)) return;
      if (names) return readRow(cells, names);
      names = readHeader(separator === ' ' ? withUnitsAttached(cells) : cells);
      width = names.findLastIndex(Boolean) + 1;
    },
  } as Parameters<typeof papa.parse<string[]>>[1]);
  marks.refuseAmbiguity();
  return columns;
}

/** Reads numbers with a decimal point or a decimal comma, and refuses a file in which a comma could group thousands. */
class DecimalMarks {
  readonly #file: InputFile;
  #doubt: string | undefined;
  #commaIsDecimal = false;
  #pointIsDecimal = false;

  constructor(file: InputFile) {
    this.#file = file;
  }

  parse(cell: string, column: string, line: number): number {
    const plain = cell.replace('\u2212', '-').replace(',', '.');
    if (!isPlainNumber(plain)) {
      const problem = cell ? `is ${quoted(cell)}, which is not a plain number` : 'is empty';
      throw badLine(this.#file, line, `${column} ${problem}.`);
    }
    if (cell.includes('.')) this.#pointIsDecimal = true;
    else if (/^\D?[1-9]\d{0,2},\d{3}$/.test(cell)) this.#doubt ??= `line ${line}: ${column} is "${cell}"`;
    else if (cell.includes(',')) this.#commaIsDecimal = true;
    return Number(plain);
  }

  refuseAmbiguity(): void {
    if (!this.#doubt || (this.#commaIsDecimal && !this.#pointIsDecimal)) return;
    throw badFile(this.#file, `${this.#doubt}, whose comma could mark decimals or thousands. Use a decimal point.`);
  }
}
