import { expect, it } from '@jest/globals';
import { hmacProvider, signDelivery } from '../../src/index.js';
import { onTestFinished } from '../support/cleanup.js';
import { describeIf } from '../support/conditional.js';
import { sqliteFile } from '../support/databases.js';
import { deliver, gate, handler, SECRET } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { setting } from '../support/suites.js';
import { button, listedIds, textOf, useBrowser } from './support/browser.js';
import { startDashboard, startShop } from './support/dashboard.js';

const HOUR_MS = 3_600_000;

describeIf(setting('browser'))('an action', () => {
  const open = useBrowser();
  const linkOf = async (app) => `${app.home}#/events/${(await app.service.list()).items[0].ref}`;
  const runOf = (page, name) => page.getByRole('article', { name });
  const attemptsOf = async (app) =>
    Object.fromEntries((await app.service.list()).items[0].runs.map((run) => [run.handler, run.attempts]));

  it('retries once on a double click, and can pick a handler', async () => {
    const handlers = ['mail', 'ship'].map((name) => handler(name, () => Promise.reject(new Error('down'))));
    const app = await startDashboard({ handlers, webhooks: { retryDelaysMs: Array(5).fill(HOUR_MS) } });
    await deliver(app, 'evt_1');
    const page = await open(await linkOf(app));
    const posts = [];
    page.on('request', (request) => request.url().includes('/retry') && posts.push(request.url()));
    await eventually(() => button(page, 'Retry handler now').count()).toBe(2);

    await button(page, 'Retry now').dblclick();
    for (const name of ['mail', 'ship']) await textOf(runOf(page, name)).toContain('Attempt 2 failed');
    await button(runOf(page, 'ship'), 'Retry handler now').click();
    await textOf(runOf(page, 'ship')).toContain('Attempt 3 failed');
    expect([await attemptsOf(app), posts.length]).toEqual([{ mail: 2, ship: 3 }, 2]);
  });

  it('forces a handler once when two operators do it', async () => {
    const { app, mailed } = await startShop(['evt_1']);
    const [first, second] = [await open(await linkOf(app)), await open(await linkOf(app))];
    for (const page of [first, second]) {
      await button(runOf(page, 'mail'), 'Force handler…').click();
      await button(page, 'Force replay 1 event').waitFor();
    }
    await button(first, 'Force replay 1 event').click();
    await textOf(runOf(first, 'mail')).toContain('Attempt 2 succeeded');
    await button(second, 'Force replay 1 event').click();
    await textOf(second.getByRole('status')).toMatch(/^Nothing was changed. Left out 1 event/);
    await textOf(runOf(second, 'mail')).toContain('Attempt 2 succeeded');
    expect(mailed).toEqual(['evt_1', 'evt_1']);
  });

  it('is applied once when its reply is lost and it is sent again', async () => {
    const { app, mailed } = await startShop(['evt_1']);
    const page = await open(await linkOf(app));
    await button(runOf(page, 'mail'), 'Force handler…').click();
    await page.route(/replay\?id=/, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, 'Force replay 1 event').click();
    await textOf(page.getByRole('alert')).toContain('This may have been carried out');
    await textOf(runOf(page, 'mail')).toContain('Attempt 2 succeeded');
    await button(page, 'Try again').click();
    await textOf(page.getByRole('status')).toBe('Replayed 1 event.');
    await app.settled();
    expect(mailed).toEqual(['evt_1', 'evt_1']);
  });

  it('warns before it discards a run that is running, and then shows how that ended', async () => {
    const slow = gate();
    const app = await startDashboard({ handlers: [handler('ship', () => slow.opened)] });
    onTestFinished(slow.open);
    await deliver(app, 'evt_1');
    const page = await open(await linkOf(app));
    await button(page, 'Discard…').click();
    await textOf(page.getByRole('dialog')).toContain('1 run is running now, and may still finish');
    await button(page, 'Discard 1 event').click();
    await textOf(page.getByRole('status')).toContain('may still finish');
    await textOf(runOf(page, 'ship')).toMatch(/Attempt 1 started.*how the attempt ended is not known/s);
    slow.open();
    await textOf(runOf(page, 'ship')).toContain('Attempt 1 succeeded');
  });

  it('cannot be confirmed once its count has expired', async () => {
    let now = Date.now();
    const { app } = await startShop(['evt_1'], { clock: () => now });
    const page = await open(await linkOf(app));
    await button(page, 'Discard…').click();
    await button(page, 'Discard 1 event').waitFor();
    now += 2 * HOUR_MS;
    await button(page, 'Discard 1 event').click();
    await textOf(page.getByRole('alert')).toContain('This count has expired');
    expect(await button(page, 'Discard 1 event').isDisabled()).toBe(true);
    await button(page, 'Close').click();
    await button(page, 'Discard…').click();
    await button(page, 'Discard 1 event').click();
    await textOf(page.getByRole('status')).toBe('Discarded 1 event.');
  });

  it('is asked about also when its button is pressed just as another question closes', async () => {
    const { app } = await startShop(['evt_1']);
    const page = await open(await linkOf(app));
    await button(page, 'Discard…').click();
    await button(page, 'Discard 1 event').waitFor();
    const handles = await Promise.all(['Cancel', 'Replay…'].map((name) => button(page, name).elementHandle()));
    // The browser tells of a dialog's closing some time after the page can be used again.
    await page.evaluate(async ([cancel, replay]) => {
      const closed = new Promise((resolve) => cancel.closest('dialog').addEventListener('close', resolve));
      cancel.click();
      replay.click();
      await closed;
    }, handles);
    await button(page, 'Replay 1 event').click();
    await textOf(page.getByRole('status')).toBe('Replayed 1 event.');
  });

  it('leaves out events that still have no handler, and says so', async () => {
    const { app } = await startShop(['evt_dead']);
    await deliver(app, 'evt_unheard', { type: 'refund.created' }).then(app.settled);
    const page = await open(`${app.home}#/events`);
    await button(page, 'Replay matching…').click();
    await textOf(page.getByRole('dialog')).toMatch(/Left out 1 event: .*handler/);
    await button(page, 'Replay 1 event').click();
    await textOf(page.getByRole('status')).toMatch(/^Replayed 1 event. Left out 1 event: .*handler/);
  });

  it('leads from an unreadable delivery to the event that its replay ran', async () => {
    const dataSource = sqliteFile();
    const shop = (isFixed) =>
      hmacProvider({
        preset: 'shop',
        header: 'x-signature',
        read: (delivery) => ({ ...(isFixed && delivery.json()), payload: delivery.json() }),
      })({ secret: SECRET });
    const start = (isFixed) =>
      startDashboard({ handlers: [handler('mail', () => {})], webhooks: { dataSource, providers: [shop(isFixed)] } });
    const before = await start(false);
    await before.post('/webhooks/shop', signDelivery(shop(false), { id: 'evt_1', type: 'sold' }));
    await before.close();
    const app = await start(true);
    const page = await open(`${app.home}#/events?about=evt_1`);
    await page.locator('.row', { hasText: 'Unreadable delivery' }).click();
    await button(page, 'Replay…').click();
    await button(page, 'Replay 1 event').click();
    await textOf(page.locator('.title .badge')).toBe('Replayed');
    await listedIds(page.getByRole('region', { name: 'Replayed as' })).toEqual(['evt_1']);
    await page.locator('.row').first().click();
    await textOf(runOf(page, 'mail')).toContain('Attempt 1 succeeded');
  });

  it('tells a read-only login from an expired one, before any confirming', async () => {
    let allowed = ['GET', 'POST'];
    const guard = { canActivate: (context) => allowed.includes(context.switchToHttp().getRequest().method) };
    const { app } = await startShop(['evt_1'], {}, { guards: [guard] });
    let probed;
    const page = await open(await linkOf(app), { prepare: (page) => void (probed = page.waitForResponse(/access$/)) });
    await probed;
    await runOf(page, 'ship').waitFor();
    for (const [methods, message] of [
      [['GET'], 'Your login can only read'],
      [[], 'Your login has expired'],
    ]) {
      allowed = methods;
      await button(page, 'Replay…').click();
      await textOf(page.getByRole('dialog')).toContain(message);
      expect(await button(page, 'Replay').isDisabled()).toBe(true);
      await button(page, 'Cancel').click();
    }

    allowed = ['GET'];
    await page.reload();
    await page.getByText('Read-only').waitFor();
    await eventually(() => button(page, 'Replay…').isDisabled()).toBe(true);
  });
});
