import { describe, expect, test } from '@jest/globals';
import { BullModule } from '@nestjs/bull';
import { BullModule as BullMqModule } from '@nestjs/bullmq';
import { WebhooksBullModule } from '../../src/bull/index.js';
import { WebhooksBullMqModule } from '../../src/bullmq/index.js';
import { RetryAfterError, WebhooksHealthIndicator } from '../../src/index.js';
import { startApp } from '../support/app.js';
import { DATABASES, sql, sqliteFile } from '../support/databases.js';
import { deliver, gate, handler, payments, range, recorder } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { scratchRedis } from '../support/scratch-redis.js';
import { setting } from '../support/suites.js';
import { startShop } from '../transactions/support.js';

const DAY = 86_400_000;
const QUEUES = {
  Bull: (redis) => [BullModule.forRoot({ redis }), WebhooksBullModule.register()],
  BullMQ: (connection) => [BullMqModule.forRoot({ connection }), WebhooksBullMqModule.register()],
};
const SET_UPS = [
  ...DATABASES.map(({ name, create }) => ({ how: `in process on ${name}`, create })),
  ...(setting('redis') ? Object.keys(QUEUES) : []).map((queue) => ({ how: `on ${queue}`, ...DATABASES.at(-1), queue })),
];

const start = (handlers, webhooks = {}, imports = []) =>
  startApp({ handlers, imports, webhooks: { providers: [payments()], ...webhooks } });

const runsOf = async (app, name) =>
  (await app.service.list()).items.flatMap(({ runs }) => runs.filter((run) => run.handler === name));

describe.each(SET_UPS)('with two instances $how', ({ create, queue }) => {
  async function setUp(handlers) {
    const dataSource = await create();
    const redis = queue && (await scratchRedis());
    const another = (webhooks = {}) =>
      start(handlers, { dataSource, ...webhooks }, queue ? QUEUES[queue]({ host: '127.0.0.1', port: redis.port }) : []);
    return { apps: [await another(), await another()], another };
  }

  test.each([
    ['a', {}],
    ['a serialized', { serializeBy: ({ id }) => id }],
  ])('%s handler starts no more often than its rateLimit, retries included, and others go on', async (_, options) => {
    const starts = [];
    const failFirst = ({ id }, { attempt }) => {
      starts.push(Date.now());
      if (id === '0' && attempt === 1) throw new Error('once');
    };
    const rateLimit = { max: 4, perMs: 500 };
    const free = recorder('free');
    const { apps } = await setUp([
      handler('h', failFirst, { rateLimit, retryDelaysMs: [0], ...options }),
      free.Handler,
    ]);
    await Promise.all(range(15).map((n) => deliver(apps[n % 2], n)));
    await apps[0].settled();

    expect([starts.length, free.ids().length]).toEqual([16, 15]);
    expect(starts.slice(4).filter((time, n) => time - starts[n] < 500)).toEqual([]);
  });

  test('a paused handler starts nowhere, also after a restart, and runs each event once when resumed', async () => {
    const [ship, mail, audit] = [recorder('ship'), recorder('mail', { after: 'ship' }), recorder('audit')];
    const { apps, another } = await setUp([ship.Handler, mail.Handler, audit.Handler]);
    const operator = await another({ role: 'receiver' });
    expect(await operator.service.pause('ship')).toEqual({ changed: true });
    await apps[0].close();
    const instances = [await another(), apps[1], operator];
    await Promise.all(range(9).map((n) => deliver(instances[n % 3], n)));
    await eventually(audit.ids).toHaveLength(9);

    expect([ship.ids(), mail.ids()]).toEqual([[], []]);
    expect(await runsOf(operator, 'ship')).toMatchObject(range(9).map(() => ({ status: 'pending', attempts: 0 })));
    expect((await operator.service.stats()).paused).toEqual([{ handler: 'ship', since: expect.any(Date) }]);
    expect((await apps[1].app.get(WebhooksHealthIndicator).isHealthy()).webhooks).toMatchObject({
      status: 'up',
      paused: ['ship'],
    });

    expect([await operator.service.resume('ship'), await operator.service.resume('ship')]).toEqual([
      { changed: true },
      { changed: false },
    ]);
    await operator.settled();
    expect([ship.ids().length, mail.ids().length, (await operator.service.stats()).paused]).toEqual([9, 9, []]);
  });

  test('RetryAfterError uses up no retry', async () => {
    const call = (_event, { attempt }) => {
      if (attempt === 2) throw new Error('the one failure that the schedule allows');
      if (attempt < 5) throw new RetryAfterError(attempt === 1 ? new Date(0) : 10);
    };
    const { apps } = await setUp([handler('h', call, { retryDelaysMs: [0] })]);
    await deliver(apps[0], 'A');
    expect(await apps[0].settled()).toMatchObject([{ status: 'done', runs: [{ attempts: 5 }] }]);
  });
});

describe('RetryAfterError', () => {
  const retryAfter = (when, options = {}) =>
    handler('h', () => Promise.reject(new RetryAfterError(when, 'too many requests')), {
      retryDelaysMs: [],
      ...options,
    });
  const firstRun = async (app) => (await runsOf(app, 'h'))[0];

  test('rolls the attempt back, and the next is at the time that it names', async () => {
    const at = new Date(Date.now() + DAY / 2);
    const shop = await startShop(sqliteFile(), async (_event, _context, { entries }) => {
      await entries.insert({ note: 'undone' });
      throw new RetryAfterError(at);
    });
    await deliver(shop, 'A');
    await eventually(async () => (await firstRun(shop)).history).toHaveLength(1);
    expect((await firstRun(shop)).nextAttemptAt / 60_000).toBeCloseTo(at / 60_000, 0);
    expect(await shop.notes()).toEqual([]);
  });

  test.each([
    ['a day', 'dead', []],
    ['a schedule of three days', 'pending', [DAY, 2 * DAY]],
  ])('after two days of it, a run whose limit is %s is %s', async (_name, status, retryDelaysMs) => {
    const dataSource = sqliteFile();
    const app = await start([retryAfter(60_000, { retryDelaysMs })], { dataSource });
    await deliver(app, 'A');
    await eventually(async () => (await firstRun(app)).history).toHaveLength(1);
    await sql(dataSource, `UPDATE webhook_inbox_runs SET deferred_since = deferred_since - ${2 * DAY}`);
    await app.service.retryNow({ id: 'A' });
    await eventually(() => firstRun(app)).toMatchObject({ status, history: { length: 2 } });

    await app.service.replay({ id: 'A' });
    await app.service.retryNow({ id: 'A' });
    await eventually(() => firstRun(app)).toMatchObject({ status: 'pending', history: { length: 3 } });
  });

  test.each([
    ['a timestamp for its milliseconds', Date.now(), /put off for longer.*too many requests/],
    ['an invalid date', new Date('soon'), /needs a number of milliseconds or a valid Date/],
    ["a header's text", '60', /needs a number of milliseconds or a valid Date/],
  ])('with %s is a failure that says so', async (_name, when, error) => {
    const app = await start([retryAfter(when)]);
    await deliver(app, 'A');
    expect(await app.settled()).toMatchObject([
      { status: 'dead', runs: [{ history: [{ error: expect.stringMatching(error) }] }] },
    ]);
  });
});

test('a pause lets a running run end, follows a rename, and needs a known name', async () => {
  const dataSource = sqliteFile();
  const [started, mayEnd] = [gate(), gate()];
  const old = await start([handler('old', () => (started.open(), mayEnd.opened))], { dataSource });
  await deliver(old, 'running');
  await started.opened;
  await expect(old.service.pause('odl')).rejects.toThrow('There is no handler "odl". The handlers are: old.');
  await old.service.pause('old');
  mayEnd.open();
  await old.settled();
  await old.close();

  const renamed = recorder('new', { formerNames: ['old'] });
  const next = await start([renamed.Handler], { dataSource, role: 'receiver' });
  await deliver(next, 'waiting');
  expect(await next.service.runDue()).toEqual({ attempts: 0, finished: true });
  expect(await next.service.resume('new')).toEqual({ changed: true });
  expect([await next.service.runDue(), renamed.ids()]).toEqual([{ attempts: 1, finished: true }, ['waiting']]);
});

test('runDue does not wait for a rate limit, which holds from one call to the next', async () => {
  const app = await start([recorder('h', { rateLimit: { max: 2, perMs: DAY } }).Handler], { role: 'receiver' });
  await Promise.all(range(5).map((n) => deliver(app, n)));
  expect(await app.service.runDue()).toEqual({ attempts: 2, finished: true });
  expect(await app.service.runDue()).toEqual({ attempts: 0, finished: true });
});

test.each([
  [{ max: 10 }, 'rateLimit.perMs'],
  [{ max: 0.5, perMs: 1000 }, 'rateLimit.max'],
  [{ max: 1, per: 1000 }, 'rateLimit.per '],
])('the rateLimit %j stops the boot', async (rateLimit, path) => {
  await expect(start([recorder('h', { rateLimit }).Handler])).rejects.toThrow(path);
});
