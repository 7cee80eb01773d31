// Tests resolve scenes with no `create`, which is what fetches these.
import { loadParts } from '../../src/scene/on-demand.ts';

await loadParts();
