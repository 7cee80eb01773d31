import { passes, type Check } from './case.ts';

export const TABLE_HEAD =
  '| Case | Quantity | Measured | Expected | Allowed | Result |\n| --- | --- | --- | --- | --- | --- |';

function figure(value: number): string {
  return String(Number(value.toPrecision(Math.abs(value) < 1e-3 ? 1 : 4)));
}

export function tableRow(name: string, check: Check): string {
  const { measured, expected, low, high } = check;
  const allowed = `${figure(low)} to ${figure(high)}`;
  return `| ${[name, check.name, figure(measured), figure(expected), allowed, passes(check) ? 'pass' : 'MISS'].join(' | ')} |`;
}
