import { normalizePath, type Plugin } from 'vite';

const NAMED_IMPORT = /^import \{([^}]*)\} from ("[^"]+");/gm;

/**
 * Vitest calls a getter at each use of an imported name, which makes the twin about 70% slower. This reads each name
 * once, when its module loads. That is safe in `folder` as long as it has no circles of imports and no `export let`.
 */
export function bindImports(folder: string): Plugin {
  const prefix = `${normalizePath(folder)}/`;
  const bound = (_: string, names: string, path: string, at: number) =>
    `import * as imported${at} from ${path}; const {${names.replaceAll(' as ', ': ')}} = imported${at};`;
  return {
    name: 'bind-imports',
    enforce: 'post',
    // Every line keeps its number, so the source map still holds.
    transform: (code, id) => (id.startsWith(prefix) ? { code: code.replace(NAMED_IMPORT, bound), map: null } : null),
  };
}
