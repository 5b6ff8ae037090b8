import { expect, it } from 'vitest';
import { setting } from '../support/suites.js';
import { compile, COMPILE_TIMEOUT_MS } from '../types/compile.js';

it.skipIf(!setting('vendors'))(
  "checks handlers against Stripe's and Octokit's own types",
  { timeout: COMPILE_TIMEOUT_MS },
  async () => {
    expect(await compile(import.meta.dirname)).toBe('');
  },
);
