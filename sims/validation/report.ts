import { passes, type Check, type Outcome } from './case.ts';

/** One case in one dimension. If it could not be measured, `error` says why. */
export interface Result extends Outcome {
  name: string;
  dim: 2 | 3;
  error?: string;
}

function figure(value: number): string {
  return String(Number(value.toPrecision(Math.abs(value) < 1e-3 ? 1 : 4)));
}

export function missesOf({ checks, error }: Result): number {
  return error ? 1 : checks.filter((check) => !passes(check)).length;
}

function measurement(check?: Check): string {
  if (!check) return '';
  return passes(check) ? figure(check.measured) : `**${figure(check.measured)}, MISS**`;
}

/** In Markdown: a row for each check, and a column of measurements for each dimension. */
export function table(results: readonly Result[]): string {
  const dims = [...new Set(results.map(({ dim }) => dim))].sort();
  const head = ['Case', 'Quantity', 'Expected', 'Allowed', ...dims.map((dim) => `${dim}D`)];
  const rows = [...new Set(results.map(({ name }) => name))].flatMap((name) => {
    const own = results.filter((result) => result.name === name);
    const { checks } = own.find(({ error }) => !error) ?? own[0];
    const measured = checks.map(({ name: quantity, expected, low, high }, at) => [
      ...[
        name,
        quantity,
        figure(expected),
        high === Infinity ? `${figure(low)} or more` : `${figure(low)} to ${figure(high)}`,
      ],
      ...dims.map((dim) => measurement(own.find((result) => result.dim === dim)?.checks[at])),
    ]);
    const failed = own.flatMap(({ error, dim }) =>
      error
        ? [[name, error.replaceAll(/\s+/g, ' '), '', '', ...dims.map((each) => (each === dim ? '**MISS**' : ''))]]
        : [],
    );
    return [...measured, ...failed];
  });
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}
