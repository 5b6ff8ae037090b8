import { setTimeout } from 'node:timers/promises';
import { stripe, WebhooksModule, WebhooksService } from '../../lib/esm/index.js';
import { eventTemplate, newId, ROUTE, SECRET } from '../events.js';
import { sendOne } from '../load.js';
import { startNest } from '../receivers/nest.js';
import { interleaved, median, onStage } from '../stage.js';

const IDS = 1_000_000;
const SAMPLE_MS = 2000;
const MIB = 1024 * 1024;

function* ids() {
  for (let n = 0; n < IDS; n++) yield `evt_${newId()}`;
}

/** Sends one delivery after another for as long as `work` lasts, and gives the times of the replies. */
async function replyTimesDuring(url, work) {
  const template = eventTemplate();
  const times = [];
  let isOver = false;
  const ended = work.finally(() => (isOver = true));
  while (!isOver) {
    const start = performance.now();
    const status = await sendOne(url, { template });
    if (status !== 200) throw new Error(`A delivery got ${status}.`);
    times.push(performance.now() - start);
    await setTimeout(10);
  }
  await ended;
  return times.sort((a, b) => a - b);
}

/** Marks a million ids in a process that receives deliveries meanwhile. */
export function marks({ runs, only }) {
  const cases = ['postgres', 'mysql'].map((name) => ({ name })).filter(({ name }) => only.test(name));
  return interleaved(runs, cases, ({ name }) =>
    onStage(async (stage) => {
      const { options: dataSource } = await stage.database(name);
      const webhooks = WebhooksModule.forRoot({ providers: [stripe({ secret: SECRET })], dataSource });
      const { app } = await startNest({ imports: [webhooks] }, {});
      try {
        const url = (await app.getUrl()) + ROUTE;
        const before = await replyTimesDuring(url, setTimeout(SAMPLE_MS));
        const [start, rssBefore] = [performance.now(), process.memoryUsage.rss()];
        let rss = rssBefore;
        const onProgress = () => (rss = Math.max(rss, process.memoryUsage.rss()));
        const during = await replyTimesDuring(
          url,
          app.get(WebhooksService).markProcessed('stripe', ids(), { onProgress }),
        );
        const seconds = (performance.now() - start) / 1000;
        const after = await replyTimesDuring(url, setTimeout(SAMPLE_MS));
        return {
          name,
          seconds,
          addedMiB: (rss - rssBefore) / MIB,
          p50BeforeMs: median(before),
          p50DuringMs: median(during),
          p99DuringMs: during[Math.floor(during.length * 0.99)],
          maxDuringMs: during.at(-1),
          p50AfterMs: median(after),
        };
      } finally {
        await app.close();
      }
    }),
  );
}
