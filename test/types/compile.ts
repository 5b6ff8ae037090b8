import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

export const COMPILE_TIMEOUT_MS = 300_000;

/** The compiler's complaints about a folder's project; empty when it compiles. */
export function compile(folder) {
  return new Promise((resolve) => {
    execFile(process.execPath, [tsc, '--project', folder], (error, output) =>
      resolve(error ? output || error.message : ''),
    );
  });
}
