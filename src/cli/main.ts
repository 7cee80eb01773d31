#!/usr/bin/env node
import { reasonOf } from '../node/files.ts';
import { EXIT } from './exit.ts';
import { silt } from './program.ts';

// A stream that fails must not end a run, whose files are its result. A reader that has seen enough, such as `head`, is
// no failure at all.
let reported = false;
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    process.exitCode ||= EXIT.failed;
    if (stream === process.stderr || reported) return;
    reported = true;
    console.error(`error: Cannot write standard output: ${reasonOf(error)}.`);
  });
}

const code = await silt(process.argv.slice(2));
if (code !== EXIT.done) process.exitCode = code;
