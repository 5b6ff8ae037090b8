import { eventTemplate, newId } from '../events.js';
import { drained } from '../handled-rate.js';
import { sendOne } from '../load.js';
import { interleaved, median, onStage } from '../stage.js';

const LARGE_BODIES = 130;
const BUSY_EVENTS = 256;

async function send({ url }, template) {
  const status = await sendOne(url, { template });
  if (status !== 200) throw new Error(`The reply was ${status}.`);
}

/** The peak memory of a worker that starts on 130 waiting bodies of 5 MB. */
export async function largeBacklog({ runs }) {
  const template = eventTemplate(5_000_000);
  const cases = [
    { name: 'concurrency 1', webhooks: { concurrency: 1 } },
    { name: 'default options, a handler of 200 ms', waitMs: 200 },
  ];
  const medians = await interleaved(runs, cases, (config) =>
    onStage(async (stage) => {
      const database = await stage.database('postgres');
      const receiver = await stage.receiver({ receiver: 'inbox', role: 'receiver', database });
      for (let sent = 0; sent < LARGE_BODIES; sent++) await send(receiver, template);
      await receiver.stop();
      const worker = await stage.receiver({ ...config, receiver: 'inbox', role: 'worker', database });
      await drained(database);
      const { handled, peakMb } = await worker.figures();
      if (handled !== LARGE_BODIES) throw new Error(`${handled} of ${LARGE_BODIES} events were handled.`);
      return { peakMb };
    }),
  );
  return cases.map(({ name }, index) => ({ name, ...medians[index] }));
}

/** The reply times of copies of one event, sent one after another while 256 runs compute for 100 ms each. */
export async function busyHandler({ runs }) {
  const template = eventTemplate();
  const cases = [
    { name: 'computes at once', busyMs: 100 },
    { name: 'computes after 200 ms', busyMs: 100, waitMs: 200 },
  ];
  const medians = await interleaved(runs, cases, (config) =>
    onStage(async (stage) => {
      const database = await stage.database('postgres');
      const receiver = await stage.receiver({ receiver: 'inbox', role: 'receiver', database });
      const copy = template.replaceAll('@ID@', newId());
      await send(receiver, copy);
      for (let sent = 1; sent < BUSY_EVENTS; sent++) await send(receiver, template);
      await receiver.stop();

      const app = await stage.receiver({ ...config, receiver: 'inbox', database });
      const start = performance.now();
      const times = [];
      let isDrained = false;
      const draining = drained(database).finally(() => (isDrained = true));
      while (!isDrained) {
        const sentAt = performance.now();
        await send(app, copy);
        times.push(performance.now() - sentAt);
      }
      await draining;
      return {
        medianReplyMs: median(times),
        slowestReplyMs: Math.max(...times),
        seconds: (performance.now() - start) / 1000,
      };
    }),
  );
  return cases.map(({ name }, index) => ({ name, ...medians[index] }));
}
