import type { BigIntStats } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { SiltError } from '../../errors.ts';

/** Of what `path` leads to, through any links. A link to nothing has none. */
const statusOf = (path: string): Promise<BigIntStats | undefined> =>
  stat(path, { bigint: true }).catch(() => undefined);

const identityOf = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;

/** Refuses to remove or replace any of `outputs` that is one of a scene's `inputs`, by whatever path. */
export async function refuseToReplaceInputs(outputs: readonly string[], inputs: readonly string[]): Promise<void> {
  const identities = (await Promise.all(inputs.map(statusOf))).map((status) => status && identityOf(status));
  for (const output of outputs) {
    const status = await statusOf(output);
    for (const input of inputs.filter((_, at) => status && identities[at] === identityOf(status))) {
      // A hard link of another name keeps the contents.
      if (status!.nlink > 1 && (await realpath(input)) !== (await realpath(output))) continue;
      throw new SiltError(
        'invalid-argument',
        `${output} would be lost, but the scene is read from it. Choose another --out, or use a copy of that file.`,
      );
    }
  }
}
