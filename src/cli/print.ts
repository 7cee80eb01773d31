/** The version of the objects that `--json` prints. Keys may be added without raising it. */
export const REPORT_VERSION = 1;

export const count = (amount: number): string => amount.toLocaleString('en-US');

export const rounded = (value: number): number => Number(value.toPrecision(3));

export function byteSize(bytes: number): string {
  return bytes < 2 ** 30 ? `${rounded(bytes / 2 ** 20)} MiB` : `${rounded(bytes / 2 ** 30)} GiB`;
}

export function printRows(rows: [label: string, value: string][]): void {
  const width = Math.max(...rows.map(([label]) => label.length));
  for (const [label, value] of rows) console.log(`${label.padEnd(width)}  ${value}`.trimEnd());
}

/** On one line, so that the output of a sweep is JSON Lines. */
export function printJson(report: object): void {
  console.log(JSON.stringify({ version: REPORT_VERSION, ...report }));
}
