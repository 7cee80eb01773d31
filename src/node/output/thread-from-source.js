// A thread does not inherit the loader that runs the TypeScript of a checkout. The package has no need of this file.
import { register } from 'tsx/esm/api';

register();
await import('./thread.ts');
