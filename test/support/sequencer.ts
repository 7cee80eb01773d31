import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Small files that take long. */
const LONG = /test\/(browser\/|physics\/cases|simulation\/features|shapes\/parity|materials\/parity|cli\/process)/;

/**
 * Vitest's first run takes the largest files first, and would leave some long ones to run alone at the end. Isolated
 * files go before all others, because a worker is reused only if the next file in the queue can share it.
 */
export class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId, project }: TestSpecification) =>
      2 * Number(project.config.isolate) + Number(LONG.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}
