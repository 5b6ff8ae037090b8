import { expect, it } from 'vitest';
import { compile, COMPILE_TIMEOUT_MS } from './compile.js';

it(
  'compiles the handlers that fit their events, and none that is marked as an error',
  { timeout: COMPILE_TIMEOUT_MS },
  async () => {
    expect(await compile(import.meta.dirname)).toBe('');
  },
);
