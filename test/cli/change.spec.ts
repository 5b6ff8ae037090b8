import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, it } from '@jest/globals';
import { hmacProvider } from '../../src/index.js';
import { describeIf } from '../support/conditional.js';
import { deliver, payment, payments, range, ROUTE, SECRET, signed } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { BIN, start } from './run.js';
import { startShop } from './shop.js';

const DAY_MS = 86_400_000;

async function shopWithDeadEvents() {
  const shop = await startShop({ error: 'down' });
  for (const id of ['a', 'b']) await deliver(shop.app, id);
  await shop.app.settled();
  return shop;
}

it('changes nothing for an empty value, as from an unset shell variable', async () => {
  const { run, statuses } = await shopWithDeadEvents();
  for (const args of ['discard  --status dead', 'discard --tenant= --status dead', 'replay --handler= --type *']) {
    expect(await run(`${args} --yes`)).toMatchObject({ code: 2, stderr: expect.stringContaining('It is empty') });
  }
  expect(await statuses()).toEqual({ a: 'dead', b: 'dead' });
});

it('changes what a filter matches only with --yes, where it cannot ask', async () => {
  const { state, run, statuses } = await shopWithDeadEvents();
  state.error = undefined;
  for (const verb of ['replay', 'discard']) {
    const stderr = `error: This would ${verb} 2 events. Add --yes to go ahead.\n`;
    expect(await run(`${verb} --status dead`)).toMatchObject({ code: 2, stdout: '', stderr });
  }
  expect((await run('discard --status dead --dry-run --yes --json')).json).toEqual({ events: 2, dryRun: true });
  expect(await statuses()).toEqual({ a: 'dead', b: 'dead' });

  expect(await run('discard a')).toMatchObject({ code: 0, stdout: '1 event discarded.\n' });
  const replayed = await run('replay --status dead --yes --json');
  expect(replayed).toMatchObject({ code: 0, json: { events: 1 }, stderr: '' });
  expect(await statuses()).toEqual({ a: 'discarded', b: 'done' });
});

it('runs a done event again only when forced and confirmed', async () => {
  const { app, state, run } = await startShop();
  await deliver(app, 'a');
  await app.settled();
  expect(await run('replay a')).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect(await run('replay a --force')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('already succeeded'),
  });
  expect(await run('replay typo')).toMatchObject({ code: 1, stderr: 'error: No event matches.\n' });
  expect((await run('replay a --force --yes --handler Orders.fulfil')).code).toBe(0);
  await app.settled();
  expect(state.shipped).toEqual(['a', 'a']);
});

it('points to retry for an event that waits for one', async () => {
  const { app, state, run } = await startShop({ retryDelaysMs: [DAY_MS] });
  // The handler's own error is final.
  state.shipped = undefined;
  await deliver(app, 'a');
  await eventually(async () => (await app.service.get('bezanbecard', 'a')).runs[0].history).toHaveLength(1);
  expect(await run('replay a')).toMatchObject({ code: 1, stderr: expect.stringContaining('the retry command') });
});

it('names no problem for an ignored event that was forced and is done', async () => {
  const { app, run } = await startShop({ providers: [payments({ livemode: true })] });
  await app.post(ROUTE, signed({ ...payment('a'), livemode: false }));
  expect((await run('list a')).stdout).toContain('livemode is true');
  await app.service.replay({ id: 'a' }, { force: true });
  expect(await app.settled()).toMatchObject([{ status: 'done' }]);
  expect((await run('list a')).stdout).not.toContain('livemode');
});

it('gives every reason why a replay left events out, also where one is erased', async () => {
  const { app, run } = await startShop();
  for (const id of ['a', 'b']) await deliver(app, id, { type: 'receipt.created' });
  await app.settled();
  await app.service.erase({ id: 'a' });
  const { code, json } = await run('replay --status unhandled --dry-run --json');
  expect([code, json]).toMatchObject([0, { events: 0, pruned: 1, noHandler: 1 }]);
});

it('reports the progress of long work on stderr', async () => {
  const { app, run } = await startShop();
  await Promise.all(range(120).map((n) => deliver(app, `evt_${n}`, { type: 'receipt.created' })));
  await app.settled();
  const { json, stderr } = await run('discard --status unhandled --yes --json');
  expect(json.events).toBe(120);
  expect(stderr).toMatch(/^discarding: 100 events\n/);
});

const hasScript = spawnSync('script', ['--version']).stdout?.includes('util-linux');

describeIf(hasScript)('on a terminal', () => {
  async function askedToDiscard({ dataSource }) {
    const line = `"${process.execPath}" "${BIN}" discard --status dead`;
    const env = { DATABASE_URL: dataSource.database };
    const child = start(['-qec', line, '/dev/null'], { command: ['script'], env });
    let screen = '';
    child.stdout.on('data', (chunk) => (screen += chunk));
    await eventually(() => screen).toContain('This would discard 2 events. Go ahead? [y/N]');
    return async (keys) => (child.stdin.write(keys), (await once(child, 'close'))[0]);
  }

  it.each(['\r', '\x03', '\x04'])('takes %j for a no', async (keys) => {
    const shop = await shopWithDeadEvents();
    const answer = await askedToDiscard(shop);
    expect(await answer(keys)).toBe(1);
    expect(await shop.statuses()).toEqual({ a: 'dead', b: 'dead' });
  });

  it('leaves alone an older event that died while the question was open', async () => {
    const shop = await startShop({ error: 'down' });
    await deliver(shop.app, 'older');
    await shop.app.settled();
    for (const id of ['a', 'b']) await deliver(shop.app, id);
    await shop.app.settled();
    shop.state.error = undefined;
    await shop.app.service.replay({ id: 'older' });
    await shop.app.settled();
    const answer = await askedToDiscard(shop);
    shop.state.error = 'down';
    await shop.app.service.replay({ id: 'older' }, { force: true });
    await shop.app.settled();
    expect(await answer('y\r')).toBe(0);
    expect(await shop.statuses()).toEqual({ a: 'discarded', b: 'discarded', older: 'dead' });
  });

  it('leaves alone an event that arrived while the question was open', async () => {
    const shop = await shopWithDeadEvents();
    const answer = await askedToDiscard(shop);
    await deliver(shop.app, 'late');
    await shop.app.settled();
    expect(await answer('y\r')).toBe(0);
    expect(await shop.statuses()).toEqual({ a: 'discarded', b: 'discarded', late: 'dead' });
  });
});

it('reads unreadable events again once the provider is named, and runs no test event', async () => {
  const { definition } = payments();
  const broken = hmacProvider({ ...definition, read: (delivery) => ({ type: undefined, payload: delivery.json() }) });
  const { app, state, run, statuses } = await startShop({ providers: [broken({ secret: SECRET })] });
  await deliver(app, 'live');
  await app.post(ROUTE, signed({ ...payment('test'), livemode: false }));

  expect(await run('replay --yes')).toMatchObject({ code: 1, stderr: expect.stringContaining('--provider') });
  expect(await run('replay --provider bezanbecard --yes --json')).toMatchObject({
    code: 0,
    json: { events: 1, ignored: 1 },
  });
  expect((await run('replay --provider bezanbecard --status unreadable --force --yes')).code).toBe(0);
  expect(await statuses()).toMatchObject({ live: 'done', test: 'ignored' });
  expect(state.shipped).toEqual(['live']);
});

it('prunes by URL only with the periods spelled out', async () => {
  const clock = { now: 0 };
  const retention = { bodyDays: Infinity, keyDays: Infinity };
  const { app, run } = await startShop({ clock: () => clock.now, retention });
  for (const days of [200, 50, 1]) {
    clock.now = Date.now() - days * DAY_MS;
    await app.post(ROUTE, signed(payment(`${days}d`), clock));
  }
  const kept = async () => (await app.settled()).map(({ id, pruned }) => [id, pruned]);
  const before = await kept();

  for (const args of ['prune', 'prune --body-days 30']) expect((await run(args)).code).toBe(2);
  expect(await kept()).toEqual(before);
  expect((await run('prune --body-days 30 --key-days 90 --json')).json).toEqual({ events: 1, bodies: 1 });
  expect(await kept()).toEqual([
    ['1d', false],
    ['50d', true],
  ]);
  expect((await run('replay 50d --force --yes')).stderr).toContain('retention has pruned the body');
});
