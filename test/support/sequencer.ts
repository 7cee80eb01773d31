import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONG = /test\/physics\//;

/** Vitest's first run takes the largest files first. These are small but long, and would run alone at the end. */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = ({ moduleId }: TestSpecification) => Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}
