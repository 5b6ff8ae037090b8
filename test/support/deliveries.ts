import { Injectable } from '@nestjs/common';
import { bezanbecard, OnWebhook, signDelivery } from '../../src/index.js';

export const SECRET = 'whsec_secret_for_tests';
export const ROUTE = '/webhooks/bezanbecard';

export const payments = (options = {}) => bezanbecard({ secret: SECRET, ...options });

export const payment = (id, { type = 'payment.succeeded', created = 1793000000, ...object } = {}) => ({
  id,
  object: 'event',
  type,
  livemode: true,
  created,
  data: { object: { id: `pay_${String(id).slice(0, 20)}`, amount: 1000, ...object } },
});

export const signed = (payload, signing = {}) => signDelivery(payments(), payload, signing);

/** Delivers a signed payment event to an app from `startApp`, and gives the reply's status. */
export async function deliver(app, id, fields = {}) {
  return (await app.post(ROUTE, signed(payment(id, fields)))).status;
}

/** A provider class whose one method, stored as `name`, is `handle`. */
export function handler(name, handle, { types = '*', ...options } = {}) {
  @Injectable()
  class Handler {
    @OnWebhook(types, { name, ...options })
    handle(event, context) {
      return handle(event, context);
    }
  }
  return Handler;
}

/** A handler that keeps the events it is given. */
export function recorder(name = 'record', options = {}) {
  const events = [];
  return {
    events,
    ids: () => events.map((event) => event.id),
    Handler: handler(name, (event) => void events.push(event), options),
  };
}

/** A promise that the test resolves, to hold a handler for exactly as long as it needs. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}

export const range = (length) => Array.from({ length }, (_, index) => index);
