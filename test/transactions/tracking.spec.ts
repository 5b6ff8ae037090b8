import { AsyncLocalStorage } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, jest, test } from '@jest/globals';
import { onTestFinished } from '../support/cleanup.js';
import { sqliteFile } from '../support/databases.js';
import { deliver, gate } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { startShop } from './support.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Gives the storages that have been turned off, once for each time. */
function watchStops() {
  const spy = jest.spyOn(AsyncLocalStorage.prototype, 'disable');
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.contexts;
}

/** Waits for twice as long as an idle app takes to stop tracking, and expects that no other app has. */
async function expectOthersToGoOnTracking(stops) {
  const idle = await startShop(sqliteFile(), () => {});
  await eventually(() => (collectGarbage(), stops().length)).toBe(1);
  await idle.runOf('idle');
  await eventually(() => (collectGarbage(), stops().length)).toBe(2);
  expect(new Set(stops()).size).toBe(1);
}

test('tracking stops in an idle app, and the next handler is in a transaction all the same', async () => {
  const stops = watchStops();
  const shop = await startShop(sqliteFile(), async ({ id }, { attempt }, { entries }) => {
    await entries.insert({ note: `${id} ${attempt}` });
    if (id === 'B' && attempt === 1) throw new Error('once');
  });
  await shop.runOf('A');
  const before = stops().length;
  await eventually(() => stops().length).toBeGreaterThan(before);
  await shop.runOf('B');
  expect(await shop.notes()).toEqual(['A 1', 'B 2']);
});

test('it goes on while a handler waits', async () => {
  const [started, { opened, open }] = [gate(), gate()];
  const shop = await startShop(sqliteFile(), async (_event, { attempt }, { entries }) => {
    started.open();
    await opened;
    await entries.insert({ note: `attempt ${attempt}` });
    if (attempt === 1) throw new Error('once');
  });
  await deliver(shop, 'A');
  await started.opened;
  await expectOthersToGoOnTracking(watchStops());
  open();
  await shop.settled();
  expect(await shop.notes()).toEqual(['attempt 2']);
});

test("it goes on while a failed attempt's code is left, which is refused however late it comes", async () => {
  const late = {};
  const shop = await startShop(sqliteFile(), (_event, { attempt }, { entries }) => {
    if (attempt > 1) return;
    late.gate = gate();
    late.write = late.gate.opened.then(() => entries.insert({ note: 'late' })).catch((error) => error.message);
    throw new Error('once');
  });
  await shop.runOf('A');
  const stops = watchStops();
  await expectOthersToGoOnTracking(stops);
  late.gate.open();
  expect(await late.write).toMatch(/transaction has ended: once/);

  late.gate = late.write = undefined;
  await eventually(() => (collectGarbage(), new Set(stops()).size)).toBe(2);
  expect(await shop.notes()).toEqual([]);
});
