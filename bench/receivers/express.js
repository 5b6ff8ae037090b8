import { once } from 'node:events';
import express from 'express';
import { ROUTE } from '../events.js';
import { isAuthentic } from './verify.js';

/** The ceiling: it verifies and parses, and stores nothing. */
export async function start(_config, handle) {
  const app = express().post(ROUTE, express.raw({ type: 'application/json' }), (request, response) => {
    if (!isAuthentic(request.headers['stripe-signature'], request.body)) return response.sendStatus(400);
    handle(JSON.parse(request.body));
    response.json({ received: true });
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}` };
}
