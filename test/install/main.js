// Installs the package into two apps outside the checkout, with none of its optional peers, and delivers to each.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratchDatabase } from '../support/scratch-database.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const checkout = join(here, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'webhook-inbox-install-'));

async function check(name, source) {
  console.log(`\n${name}: installing from ${source}`);
  const cwd = join(scratch, name);
  cpSync(join(here, name), cwd, { recursive: true });
  cpSync(join(here, 'src'), join(cwd, 'src'), { recursive: true });
  const { options, drop } = await scratchDatabase('postgres');
  const env = { ...process.env, DATABASE_URL: options.url };
  const run = (command, ...args) => execFileSync(command, args, { cwd, env, stdio: 'inherit' });
  try {
    run('npm', 'install', '--loglevel=error', source);
    run('npx', 'tsc');
    run('node', 'dist/main.js');
    const stats = execFileSync('npx', ['webhook-inbox', 'stats', '--module', 'dist/app.module.js', '--json'], {
      cwd,
      env,
    });
    assert.equal(JSON.parse(stats).done, 1);
    run('npm', 'test', '--if-present');
  } finally {
    await drop();
  }
}

try {
  execFileSync('npm', ['pack', '--loglevel=error', '--pack-destination', scratch], { cwd: checkout, stdio: 'inherit' });
  await check('nest12-esm', join(scratch, readdirSync(scratch)[0]));
  await check('nest11-commonjs', `git+${pathToFileURL(checkout).href.replace(/\/$/, '')}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
