#!/usr/bin/env node
import { Terminal } from './output/terminal.js';
import { run } from './program.js';

const terminal = new Terminal();

// An app's module can leave connections and timers open, so the process is ended here.
void run(process.argv, terminal).then(async (exitCode) => {
  await terminal.flush();
  process.exit(exitCode);
});
