import { createHash } from 'node:crypto';
import { stripe, WebhooksModule, WebhooksService } from '../../lib/esm/index.js';
import { SECRET } from '../events.js';
import { handledRate } from '../handled-rate.js';
import { startNest } from '../receivers/nest.js';
import { seedEvents } from '../seed.js';
import { interleaved, median, onStage } from '../stage.js';

const STORED = 1_000_000;
const [HOUR, DAY] = [3_600_000, 86_400_000];
const OLD_ID = createHash('md5').update('1234').digest('hex').slice(0, 16);

const list = (filter) => (service) => service.list({ ...filter, bodies: false });

const QUERIES = {
  list: list({}),
  'list with bodies': (service) => service.list(),
  ...Object.fromEntries(
    ['done', 'dead', 'pending', 'unhandled'].map((status) => [`status ${status}`, list({ status })]),
  ),
  'provider without events': list({ provider: 'irnoti' }),
  'type, exact': list({ type: 'customer.updated' }),
  'type, common prefix': list({ type: 'payment_intent.*' }),
  'type, prefix without events': list({ type: 'invoice.*' }),
  'type and status that never meet': list({ type: 'customer.updated', status: 'dead' }),
  'common type and status that never meet': list({ type: 'payment_intent.succeeded', status: 'unhandled' }),
  'provider and type that never meet': list({ provider: 'stripe-connect', type: 'payment_intent.succeeded' }),
  'provider and status that never meet': list({ provider: 'stripe', status: 'unhandled' }),
  'provider and prefix that never meet': list({ provider: 'stripe', type: 'customer.*' }),
  'one old day': list({ since: new Date(Date.now() - 20 * DAY), until: new Date(Date.now() - 19 * DAY) }),
  "an old object's id": list({ about: `pi_${OLD_ID}` }),
  'an unknown id': list({ about: 'pi_none' }),
  'overview of a day': (service) => service.stats({ timeline: { buckets: 24, bucketMs: HOUR } }),
  'overview of a month': (service) => service.stats({ timeline: { buckets: 30, bucketMs: DAY } }),
};

async function timeQueries(service) {
  const rows = [];
  for (const [name, query] of Object.entries(QUERIES)) {
    const times = [];
    while (times.length < 5) {
      const start = performance.now();
      await query(service);
      times.push(performance.now() - start);
    }
    rows.push({ name, ms: median(times) });
  }
  return rows;
}

/** With a million stored events: what the dashboard asks, and the rate against an empty inbox. */
export const fullInbox = ({ runs, seconds }) =>
  onStage(async (stage) => {
    const full = await stage.database('postgres');
    const imports = [
      WebhooksModule.forRoot({ providers: [stripe({ secret: SECRET })], dataSource: full.options, role: 'receiver' }),
    ];
    const { app } = await startNest({ imports }, { role: 'worker' });
    await seedEvents(full, STORED);
    const queries = await timeQueries(app.get(WebhooksService)).finally(() => app.close());

    const [empty, filled] = await interleaved(runs, [{ name: 'empty' }, { name: 'full' }], ({ name }) =>
      onStage(async (inner) => {
        const database = name === 'full' ? full : await inner.database('postgres');
        return handledRate(inner, { name, receiver: 'inbox', database }, { seconds });
      }),
    );
    return [
      ...queries,
      { name: 'rate, empty', handled: empty.handled },
      { name: 'rate, full', handled: filled.handled, '× empty': filled.handled / empty.handled },
    ];
  });
