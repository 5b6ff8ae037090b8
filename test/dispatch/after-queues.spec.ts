import { expect, test } from '@jest/globals';
import { BullModule, getQueueToken } from '@nestjs/bull';
import { WebhooksBullModule } from '../../src/bull/index.js';
import { describeIf } from '../support/conditional.js';
import { DATABASES, sql } from '../support/databases.js';
import { deliver, handler, range } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { scratchRedis } from '../support/scratch-redis.js';
import { setting } from '../support/suites.js';
import { instances } from '../transactions/keys.js';
import { startShop, undo } from '../transactions/support.js';
import { runsOf, start, steps } from './after-support.js';

async function bullRoot() {
  const redis = await scratchRedis();
  return () => BullModule.forRoot({ redis: { host: '127.0.0.1', port: redis.port } });
}

describeIf(setting('redis')).each(DATABASES)('on Bull and $name', ({ create }) => {
  test('two workers keep the order, and a replay on the receiver releases what waits', async () => {
    const [dataSource, root] = [await create(), await bullRoot()];
    const { calls, failing, step } = steps();
    const startAs = (role, handlers) =>
      start(dataSource, handlers, { role }, { imports: [root(), WebhooksBullModule.register()] });
    await instances(2, () => startAs('worker', [step('mail', { after: 'credit' }), step('credit')]));
    const receiver = await startAs('receiver', []);
    failing.add('credit');
    await deliver(receiver, 0);
    await runsOf(receiver, '0').toEqual({ credit: 'dead', mail: 'waiting for credit' });
    failing.clear();
    await Promise.all([receiver.service.replay({}), ...range(20).map((n) => deliver(receiver, n))]);
    await receiver.settled();
    expect(range(20).map((n) => calls.filter((call) => call.endsWith(` ${n}`)))).toEqual(
      range(20).map((n) => [`credit ${n}`, `mail ${n}`]),
    );
  });

  test("a job that the later handler queues sees the earlier one's row from another connection", async () => {
    const [database, root] = [await create(), await bullRoot()];
    const save = async ({ id }, { attempt }, { entries }) => {
      await entries.insert({ note: id });
      if (attempt === 1) await undo();
    };
    const shop = await startShop(database, save, {
      others: [handler('queue', ({ id }) => invoices.add({ id }), { after: 'h' })],
      imports: [root(), BullModule.registerQueue({ name: 'invoices' })],
    });
    const invoices = shop.app.get(getQueueToken('invoices'));
    const seen = [];
    void invoices.process(async ({ data }) => {
      seen.push((await sql(database, `SELECT note FROM entry WHERE note = '${data.id}'`)).length);
    });
    await Promise.all(range(5).map((n) => deliver(shop, n)));
    await eventually(() => seen).toEqual([1, 1, 1, 1, 1]);
  });
});
