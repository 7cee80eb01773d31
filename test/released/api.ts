// Compares the built types of every entry point with the reports in api/. With --update, it rewrites the reports.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';

const [KEPT, BUILT] = [resolve('test/released/api'), resolve('out/api')];

const entries: Record<string, { types?: string }> = JSON.parse(readFileSync('package.json', 'utf8')).exports;
const typed = Object.entries(entries).flatMap(([entry, { types }]) =>
  types ? [{ name: entry.slice(2) || 'index', types: resolve(types) }] : [],
);
const silent = { default: { logLevel: ExtractorLogLevel.None } };
const compilerOptions = { target: 'ES2022', module: 'NodeNext', strict: true, skipLibCheck: true, types: [] };

const configs = typed.map(({ name, types }) =>
  ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: types,
      compiler: { overrideTsconfig: { compilerOptions, files: typed.map(({ types }) => types) } },
      newlineKind: 'lf',
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: BUILT,
        reportTempFolder: BUILT,
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  }),
);

rmSync(BUILT, { recursive: true, force: true });
const compilerState = CompilerState.create(configs[0]);
for (const config of configs) {
  const { succeeded } = Extractor.invoke(config, {
    compilerState,
    messageCallback: (message) => void (message.handled = message.logLevel === ExtractorLogLevel.Info),
  });
  if (!succeeded) process.exit(1);
  // The report's comments say what is documented, which is no part of the surface.
  const path = config.reportFilePath;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/^ *\/\/ .*\n/gm, ''));
}

if (process.argv.includes('--update')) {
  rmSync(KEPT, { recursive: true, force: true });
  cpSync(BUILT, KEPT, { recursive: true });
} else if (spawnSync('git', ['--no-pager', 'diff', '--no-index', KEPT, BUILT], { stdio: 'inherit' }).status !== 0) {
  console.error('The public types have changed. If no user can break, run "npm run api:update".');
  process.exitCode = 1;
}
