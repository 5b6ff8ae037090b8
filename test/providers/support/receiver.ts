import { Injectable } from '@nestjs/common';
import { OnWebhook } from '../../../src/index.js';
import { startApp } from '../../support/app.js';
import { NOW } from './samples.js';

/** An app with one handler for everything, whose clock stands at `clock.now`. `send` posts to the first provider. */
export async function startReceiver(providers, { now = NOW, adapter = 'express' } = {}) {
  const list = [providers].flat();
  const names = list.map(({ definition, options }) => options.name ?? definition.preset);
  const handled = [];
  const clock = { now };

  @Injectable()
  class Everything {
    @OnWebhook('*', { provider: names })
    handle(event) {
      handled.push(event);
    }
  }

  const app = await startApp({
    adapter,
    webhooks: { providers: list, clock: () => clock.now },
    handlers: [Everything],
  });
  const send = (request, path = names[0]) => app.post(`/webhooks/${path}`, request);
  return {
    ...app,
    clock,
    handled,
    send,
    /** Sends the requests in turn, and gives their statuses. */
    async statuses(...requests) {
      const statuses = [];
      for (const request of requests) statuses.push((await send(request)).status);
      return statuses;
    },
    log: () => app.logs.join('\n'),
  };
}

/** The request with these headers set; `undefined` removes one. */
export function withHeaders(request, headers) {
  const merged = Object.entries({ ...request.headers, ...headers }).filter(([, value]) => value !== undefined);
  return { ...request, headers: Object.fromEntries(merged) };
}

export const withText = (request, from, to) => ({
  ...request,
  body: Buffer.from(request.body.toString().replace(from, to)),
});
