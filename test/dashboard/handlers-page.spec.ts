import { describe, expect, it } from '@jest/globals';
import { BullModule } from '@nestjs/bullmq';
import { WebhooksBullMqModule } from '../../src/bullmq/index.js';
import { NonRetryableError } from '../../src/index.js';
import { startApp } from '../support/app.js';
import { onTestFinished } from '../support/cleanup.js';
import { describeIf } from '../support/conditional.js';
import { DATABASES, sql, sqliteFile } from '../support/databases.js';
import { deliver, gate, handler, payments } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { scratchRedis } from '../support/scratch-redis.js';
import { setting } from '../support/suites.js';
import { button, laterTextOf, listedIds, textOf, useBrowser, WITH_CLOCK } from './support/browser.js';
import { startDashboard } from './support/dashboard.js';

const HOUR_MS = 3_600_000;

describeIf(setting('browser'))('the handlers page', () => {
  const open = useBrowser();
  const cardOf = (page, name) => page.getByRole('region', { name, exact: true });
  const countsOf = (card) => laterTextOf(card.locator('.counts strong'));
  const dialog = (page) => page.getByRole('dialog');

  const SET_UPS = [
    { how: 'in one process', create: async () => sqliteFile() },
    { how: 'on a receiver, with a separate worker', ...DATABASES.at(-1), isApart: true },
    ...(setting('redis')
      ? [{ how: 'on a receiver, with a queue', ...(DATABASES[1] ?? DATABASES[0]), isApart: true, hasQueue: true }]
      : []),
  ];

  describe.each(SET_UPS)('$how', ({ create, isApart, hasQueue }) => {
    async function start(handlers) {
      const webhooks = { providers: [payments()], dataSource: await create(), retryDelaysMs: [HOUR_MS] };
      if (!isApart) return startDashboard({ handlers, webhooks });
      const redis = hasQueue && (await scratchRedis());
      const connection = { host: '127.0.0.1', port: redis?.port };
      const queue = () => (redis ? [BullModule.forRoot({ connection }), WebhooksBullMqModule.register()] : []);
      await startApp({ handlers, imports: queue(), webhooks: { ...webhooks, role: 'worker' }, http: false });
      return startDashboard({ imports: queue(), webhooks: { ...webhooks, role: 'receiver' } });
    }

    it('takes an operator through an outage: see, pause, resume, retry, and replay or discard by error', async () => {
      let isUp = false;
      const shipped = [];
      function ship({ id }) {
        if (isUp) return void shipped.push(id);
        if (id.startsWith('evt_address')) throw new NonRetryableError(`No address for ${id}`);
        throw id === 'evt_test' ? new NonRetryableError('A test order') : new Error('The warehouse answered 503');
      }
      const app = await start([handler('mail', () => {}), handler('ship', ship)]);
      for (const id of ['evt_address1', 'evt_address2', 'evt_test', 'evt_down']) await deliver(app, id);
      const page = await open(`${app.home}#/handlers`, WITH_CLOCK);
      const card = cardOf(page, 'ship');
      const error = (hasText) => card.getByRole('article').filter({ hasText });
      await countsOf(card).toBe('0\n0\n1\n3');
      await textOf(error('No address')).toMatch(/2 dead\s+since /);
      await laterTextOf(cardOf(page, 'mail').locator('.run-time')).toMatch(/Median\s+[\d.]+ m?s/);
      expect(await page.locator('.handler h2').allInnerTexts()).toEqual(['ship', 'mail']);

      await button(card, 'Pause…').click();
      await button(page, 'Pause the handler').click();
      await textOf(page.getByRole('status')).toBe('ship is paused until someone resumes it.');
      isUp = true;
      await deliver(app, 'evt_held');
      await countsOf(card).toBe('1\n0\n1\n3');

      await button(error('A test order'), 'Discard…').click();
      await textOf(dialog(page)).toContain('A test order');
      await button(page, 'Discard 1 event').click();
      await button(error('No address'), 'Replay dead…').click();
      await textOf(dialog(page)).toContain('2 runs have a paused handler');
      await button(page, 'Replay 2 events').click();
      await countsOf(card).toBe('3\n0\n1\n0');
      expect(shipped).toEqual([]);

      await button(card, 'Resume…').click();
      await button(page, 'Resume the handler').click();
      await button(error('503'), 'Retry now…').click();
      await button(page, 'Retry 1 event').click();
      await countsOf(card).toBe('0\n0\n0\n0');
      expect(shipped.sort()).toEqual(['evt_address1', 'evt_address2', 'evt_down', 'evt_held']);
      expect(await page.getByRole('complementary').count()).toBe(0);
    });

    it('discards exactly the counted events, while older ones die', async () => {
      const [beforeConfirming, onConfirming] = [gate(), gate()];
      async function fail({ id }) {
        await { evt_slow: beforeConfirming, evt_slower: onConfirming }[id]?.opened;
        throw new NonRetryableError('down');
      }
      const app = await start([handler('ship', fail)]);
      onTestFinished(() => [beforeConfirming, onConfirming].forEach((each) => each.open()));
      for (const id of ['evt_slower', 'evt_slow', 'evt_1', 'evt_2']) await deliver(app, id);
      const page = await open(`${app.home}#/handlers`, WITH_CLOCK);
      await countsOf(cardOf(page, 'ship')).toBe('0\n2\n0\n2');
      await button(page.locator('footer'), 'Discard…').click();
      await button(page, 'Discard 2 events').waitFor();
      beforeConfirming.open();
      await countsOf(page).toBe('0\n1\n0\n3');

      page.on('request', (request) => request.url().includes('discard?id=') && onConfirming.open());
      await button(page, 'Discard 2 events').click();
      await textOf(page.getByRole('status')).toBe('Discarded 2 events.');
      expect(await app.statuses()).toEqual({
        evt_1: 'discarded',
        evt_2: 'discarded',
        evt_slow: 'dead',
        evt_slower: 'dead',
      });
    });
  });

  it('links each number to its events, and a replay from that list reaches no others', async () => {
    const dataSource = sqliteFile();
    const mail = handler('mail', () => {});
    const before = await startDashboard({ webhooks: { dataSource }, handlers: [mail] });
    await deliver(before, 'evt_before_ship').then(before.settled);
    await before.close();
    const ship = handler('ship', () => Promise.reject(new Error('down')));
    const app = await startDashboard({ webhooks: { dataSource }, handlers: [mail, ship] });
    await deliver(app, 'evt_dead').then(app.settled);

    const page = await open(`${app.home}#/handlers`);
    await page.getByRole('link', { name: '1 dead' }).click();
    await listedIds(page).toEqual(['evt_dead']);
    await textOf(page.locator('.chips')).toContain('Error: down');
    await page.goto(`${app.home}#/events?handler=ship`);
    await button(page, 'Replay matching…').click();
    await button(page, 'Replay 1 event').waitFor();
    expect(await page.getByRole('checkbox').count()).toBe(0);
  });

  it("offers no replay of a removed handler, and discards its runs without the other handlers'", async () => {
    const webhooks = { dataSource: sqliteFile(), retryDelaysMs: [HOUR_MS] };
    const mail = handler('mail', () => Promise.reject(new Error('later')));
    const gone = handler('gone', () => Promise.reject(new NonRetryableError('never')));
    const before = await startDashboard({ webhooks, handlers: [mail, gone] });
    await deliver(before, 'evt_1');
    const statuses = (app) => eventually(async () => (await app.service.list()).items[0].runs.map((run) => run.status));
    await statuses(before).toEqual(['dead', 'pending']);
    await before.close();
    const app = await startDashboard({ webhooks, handlers: [mail] });

    const page = await open(`${app.home}#/events?status=dead`);
    await button(page, 'Replay matching…').click();
    await textOf(dialog(page)).toMatch(/Nothing to replay.*Left out 1 event: .*handler/s);
    await page.goto(`${app.home}#/handlers`);
    const card = cardOf(page, 'gone');
    await textOf(card).toContain('No worker has this handler');
    expect(await card.getByRole('button', { name: /Replay|Pause/ }).count()).toBe(0);
    await button(card.locator('footer'), 'Discard…').click();
    await button(page, 'Discard 1 event').click();
    await statuses(app).toEqual(['discarded', 'pending']);
  });

  it('counts the runs that a discard closes with its own, and leaves nothing pending', async () => {
    const ship = handler('ship', () => Promise.reject(new Error('down')));
    const app = await startDashboard({ handlers: [ship, handler('mail', () => {}, { after: 'ship' })] });
    await deliver(app, 'evt_1').then(app.settled);
    const page = await open(`${app.home}#/handlers`);
    await button(cardOf(page, 'ship').getByRole('article'), 'Discard…').click();
    await textOf(dialog(page)).toMatch(/2 unfinished runs of 1 event.*includes 1 run of another handler/s);
    await button(page, 'Discard 1 event').click();
    await textOf(page.getByRole('status')).toMatch(/^Discarded 1 event/);
    expect(await app.statuses()).toEqual({ evt_1: 'discarded' });
  });

  it('shows a rate limit, the runs behind it, and an erasure that waits for one', async () => {
    const dataSource = sqliteFile();
    const ship = handler('ship', () => {}, { rateLimit: { max: 1, perMs: HOUR_MS } });
    const app = await startDashboard({ handlers: [ship], webhooks: { dataSource } });
    await deliver(app, 'evt_1').then(app.settled);
    await deliver(app, 'evt_2');
    const page = await open(`${app.home}#/handlers`, WITH_CLOCK);
    await countsOf(cardOf(page, 'ship')).toBe('1\n0\n0\n0');
    await textOf(cardOf(page, 'ship')).toContain('Rate limit: 1 start per 1 h');
    await sql(dataSource, `UPDATE webhook_inbox_runs SET due_at = due_at - ${HOUR_MS}`);
    await page.goto(`${app.home}#/`);
    await laterTextOf(page.locator('.verdict strong')).toBe('1 run waits behind a rate limit');

    await app.service.erase({ id: 'evt_2' });
    await page.goto(`${app.home}#/events/${(await app.service.get('bezanbecard', 'evt_2')).ref}`);
    await textOf(page.getByRole('main')).toContain('Its erasure is asked for');
  });

  it('shows a pause on every page', async () => {
    const app = await startDashboard({ handlers: [handler('ship', () => {})] });
    await app.service.pause('ship');
    await deliver(app, 'evt_1');
    const page = await open(app.home);
    await textOf(page.locator('.verdict')).toMatch(/^1 handler is paused since .*ship/s);
    for (const name of ['Handlers', 'Events']) {
      await page.getByRole('link', { name, exact: true }).click();
      await textOf(page.getByRole('complementary')).toMatch(/^ship has been paused since .* 1 run waits/);
    }
    await page.locator('.row').click();
    await textOf(page.getByRole('article', { name: 'ship' })).toContain('This handler is paused');
  });
});
