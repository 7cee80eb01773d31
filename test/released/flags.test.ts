// flags.txt says what the released command line takes. Lines may be added to it, but none may stop being true.
import { readFileSync } from 'node:fs';
import { Command, type Argument, type Option } from 'commander';
import { expect, test, vi } from 'vitest';
import { silt } from '../cli/harness.ts';

const spy = vi.spyOn(Command.prototype, 'parseAsync');
await silt('--version');
const program = spy.mock.contexts[0] as Command;
spy.mockRestore();

function valueFacts({ argChoices = [], defaultValue, description, variadic }: Argument | Option) {
  // Some defaults are applied later, so only the help has them.
  const value = defaultValue ?? /\(default: ([\w,]+)\)/.exec(description)?.[1];
  return [
    ...argChoices.map((choice) => `may be ${choice}`),
    ...(value === undefined ? [] : [`defaults to ${value}`]),
    ...(variadic ? ['takes many values'] : []),
  ];
}

function factsOf(command: Command, path: string): string[] {
  const { registeredArguments, options, commands } = command;
  const mandatory = options.filter(({ mandatory }) => mandatory).map(({ long }) => long);
  const needs = [`${registeredArguments.filter(({ required }) => required).length} arguments`, ...mandatory];
  const facts = [
    `needs ${needs.join(', ')}`,
    ...command.aliases().map((alias) => `is also ${alias}`),
    ...registeredArguments.flatMap((argument, at) =>
      ['exists', ...valueFacts(argument)].map((fact) => `argument ${at + 1} ${fact}`),
    ),
    ...options.flatMap((option) => {
      const kind = option.required ? 'takes a value' : option.optional ? 'may take a value' : 'is a switch';
      const names = [option.long, option.short].filter(Boolean);
      return names.flatMap((name) => [kind, ...valueFacts(option)].map((fact) => `${name} ${fact}`));
    }),
  ];
  return [
    ...facts.map((fact) => `${path} ${fact}`),
    ...commands.flatMap((sub) => factsOf(sub, `${path} ${sub.name()}`)),
  ];
}

test('no command, argument, flag, alias, choice or default has left the command line', () => {
  const released = readFileSync(new URL('flags.txt', import.meta.url), 'utf8')
    .trimEnd()
    .split('\n');
  const present = factsOf(program, 'silt');
  expect(released.filter((fact) => !present.includes(fact))).toEqual([]);
});

// Commander does not know the choices and bounds of these, so their parsers are asked.
test.each([
  ['run', '--format', ['gif,mp4,png,csv,ply,vtk,npy,none', 'GIF']],
  ['run', '--fields', ['id,position,velocity,material,pressure,volumeRatio,vonMises']],
  ['run', '--every', ['1', '1000000']],
  ['run', '--size', ['16', '4096']],
  ['run', '--view', ['0,0,1,1', '[-1,0,0,1,1,1]']],
  ['run', '--duration', ['0']],
  ['run', '--checkpoint-every', ['0']],
  ['verify', '--tolerance', ['0']],
  ['view', '--port', ['1', '65535']],
])('silt %s %s still takes %j', (name, flag, values) => {
  const { options } = program.commands.find((command) => command.name() === name)!;
  const option = options.find(({ long }) => long === flag)!;
  for (const value of values) expect(() => option.parseArg!(value, undefined)).not.toThrow();
});
