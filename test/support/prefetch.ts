// Fetches ahead of time what `npm test` would fetch as it starts.
import { ensureAdapter } from './driver.ts';
import { ensurePython } from './python.ts';

ensureAdapter();
ensurePython();
