import { setTimeout } from 'node:timers/promises';
import { faultyLink } from '../../test/support/faulty-link.js';
import { sendLoad, sendOne } from '../load.js';
import { onStage } from '../stage.js';

const IDLE_SECONDS = 35;

/** Three floods in a row, so that growth would show. */
export const forgedFlood = ({ seconds }) =>
  onStage(async (stage) => {
    const receiver = await stage.receiver({ receiver: 'inbox', database: await stage.database('postgres') });
    const rows = [];
    while (rows.length < 3) {
      const before = await receiver.figures();
      const { replies, refused } = await sendLoad(receiver.url, { seconds, secret: 'whsec_forged' });
      if (refused !== replies) throw new Error('A forgery was accepted.');
      const { queries, heapMb } = await receiver.figures({ collectGarbage: true });
      const logLinesSoFar = receiver.log().split('\n').length - 1;
      rows.push({
        name: `flood ${rows.length + 1}`,
        refused,
        queries: queries - before.queries,
        logLinesSoFar,
        heapMb,
      });
    }
    return rows;
  });

/** For longer than a lease, so that the periodic checks are in it. */
export const idle = () =>
  onStage(async (stage) => {
    const start = async (queue) =>
      stage.receiver({ receiver: 'inbox', queue, database: await stage.database('postgres') });
    const receivers = { 'in-process': await start(), bull: await start('bull') };
    await setTimeout(1000);
    return Promise.all(
      Object.entries(receivers).map(async ([name, receiver]) => {
        const before = await receiver.figures();
        await setTimeout(IDLE_SECONDS * 1000);
        return { name, queriesPerSecond: ((await receiver.figures()).queries - before.queries) / IDLE_SECONDS };
      }),
    );
  });

/** The slowest of 64 replies while the database refuses connections, or hangs. */
export const outage = () =>
  onStage(async (stage) => {
    const rows = [];
    for (const type of ['postgres', 'mysql']) {
      for (const fault of ['refuse', 'hang']) {
        const { options } = await stage.database(type);
        const link = await faultyLink(options.url);
        const receiver = await stage.receiver({ receiver: 'inbox', database: { options: { type, url: link.url } } });
        link[fault]();
        const start = performance.now();
        const replies = await Promise.all(Array.from({ length: 64 }, () => sendOne(receiver.url)));
        const statuses = [...new Set(replies)].join();
        rows.push({ name: `${type} ${fault}`, statuses, slowestMs: performance.now() - start });
        await receiver.stop();
        link.close();
      }
    }
    return rows;
  });
