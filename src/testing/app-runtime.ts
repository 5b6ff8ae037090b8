import type { INestApplicationContext } from '@nestjs/common';
import { RUNTIME } from '../core/tokens.js';
import type { WebhooksRuntime } from '../webhooks.runtime.js';

// Nest would run its hooks twice for two calls of `init` that overlap.
const starts = new WeakMap<INestApplicationContext, Promise<unknown>>();

/** Starts the app, unless the test has. */
export async function runtimeOf(app: INestApplicationContext): Promise<WebhooksRuntime> {
  let runtime: WebhooksRuntime;
  try {
    runtime = app.get<WebhooksRuntime>(RUNTIME);
  } catch (cause) {
    throw new Error('The test kit needs a Nest app that imports WebhooksModule.forRoot().', { cause });
  }
  if (!starts.has(app)) starts.set(app, app.init());
  await starts.get(app);
  return runtime;
}
