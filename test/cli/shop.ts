import { NonRetryableError } from '../../src/index.js';
import { startApp } from '../support/app.js';
import { sqliteFile } from '../support/databases.js';
import { handler, payments } from '../support/deliveries.js';
import { cliOn } from './run.js';

/** A running app whose handler fails while `state.error` is set, and the command pointed at its database. */
export async function startShop({ dataSource = sqliteFile(), error = undefined, ...webhooks } = {}) {
  const state = { error, shipped: [] };
  const fulfil = (event) => {
    if (state.error) throw new NonRetryableError(state.error);
    state.shipped.push(event.id);
  };
  const app = await startApp({
    webhooks: { providers: [payments()], dataSource, ...webhooks },
    handlers: [handler('Orders.fulfil', fulfil, { types: 'payment.succeeded', provider: 'bezanbecard' })],
  });
  const statuses = async () => Object.fromEntries((await app.settled()).map(({ id, status }) => [id, status]));
  return { app, state, dataSource, statuses, run: cliOn(dataSource) };
}
