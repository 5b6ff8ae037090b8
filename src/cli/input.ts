import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import { messageOf } from '../core/errors.js';
import { UsageError } from './errors.js';

/** The exact bytes of a file, or of standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  try {
    return await (file === '-' ? buffer(process.stdin) : readFile(file));
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

export async function loadEnvFile(file: string): Promise<void> {
  const text = new TextDecoder().decode(await readInput(file));
  if (text.includes('\0')) throw new UsageError(`${file} is not UTF-8 text. Save it as UTF-8.`);
  for (const [name, value] of Object.entries(parseEnv(text))) process.env[name] ??= value;
}
