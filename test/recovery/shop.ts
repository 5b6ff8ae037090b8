import { signDelivery } from '../../src/index.js';
import { startApp } from '../support/app.js';
import { sqliteFile } from '../support/databases.js';
import { payment, payments, recorder, ROUTE } from '../support/deliveries.js';
import { fakeApi } from './fake-api.js';

export const [MINUTE, DAY] = [60_000, 86_400_000];
export const FIRST_BOOT = Date.UTC(2026, 9, 1);

/** A sender's API, a clock and a database, on which apps can be started one after another or side by side. */
export async function shop({ dataSource = sqliteFile(), types = 'payment.succeeded' } = {}) {
  const fake = await fakeApi();
  const handled = recorder('record', { types });
  const world = {
    fake,
    handled,
    now: FIRST_BOOT,
    start: (provider = {}, webhooks = {}, rest = {}) =>
      startApp({
        webhooks: {
          providers: [payments({ api: fake.api, ...provider })],
          dataSource,
          clock: () => world.now,
          ...webhooks,
        },
        handlers: [handled.Handler],
        ...rest,
      }),
    /** The sender creates an event a minute from now. */
    create(id, fields = {}) {
      world.now += MINUTE;
      const event = payment(id, { created: world.now / 1000, ...fields });
      fake.events.push(event);
      return event;
    },
    deliver: (app, event, route = ROUTE) => app.post(route, signDelivery(payments(), event, { now: world.now })),
    askedSince: () => Number(fake.requests.at(-1).query['created[gte]']) * 1000,
    /** The ids that the handler has run on, once all is settled. */
    async ran(app) {
      await app.settled();
      return handled.ids().sort();
    },
  };
  return world;
}
