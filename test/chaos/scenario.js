import { setTimeout } from 'node:timers/promises';
import { DataSource } from 'typeorm';
import { faultyLink } from '../support/faulty-link.js';
import { CREATE_LEDGER } from '../support/ledger-process.js';
import { freePort, redisServer } from '../support/redis-server.js';
import { scratchDatabase } from '../support/scratch-database.js';
import { faultsFor } from './faults.js';
import { Instance } from './instance.js';
import { seeded } from './random.js';
import { startSending } from './sender.js';

const INSTANCES = 3;
const LEASE_MS = 2000;
const SECRET = 'whsec_chaos';
const STALL_MS = 60_000;

/** One in five is sent twice. One in a hundred fails once after its write, and one in fifty takes a while. */
function deliveriesFor(events, random) {
  const all = Array.from({ length: events }, (_, n) => {
    const object = { id: `pay_${n}`, fail: random.below(100) === 0, workMs: random.below(50) === 0 ? 20 : 0 };
    return { id: `evt_${n}`, type: 'payment.succeeded', livemode: true, data: { object } };
  });
  return random.shuffled([...all, ...random.shuffled(all).slice(0, events / 5)]);
}

/** Delivers events to three instances under faults, and gives what the ledger holds in the end. */
export async function runScenario({ type, queue, redisCommand, events, rounds, seed, transactional }) {
  const cleanUps = [];
  try {
    const { options, drop } = await scratchDatabase(type);
    const database = await new DataSource(options).initialize();
    cleanUps.push(drop, () => database.destroy());
    await database.query(CREATE_LEDGER);

    const redis = queue && (await redisServer(redisCommand));
    await redis?.start();
    const [databaseLink, redisLink] = [await faultyLink(options.url), redis && (await faultyLink(redis.url))];
    cleanUps.push(() => (databaseLink.close(), redisLink?.close(), redis?.stop()));

    const instances = [];
    while (instances.length < INSTANCES) {
      const instance = new Instance({
        database: { type, url: databaseLink.url },
        secret: SECRET,
        port: await freePort(),
        queue,
        redisPort: redisLink && Number(new URL(redisLink.url).port),
        transactional,
        webhooks: { leaseMs: LEASE_MS, retryDelaysMs: Array(20).fill(100) },
      });
      instances.push(instance);
      cleanUps.push(() => instance.end('SIGKILL'));
    }
    await Promise.all(instances.map((instance) => instance.start()));

    const faults = faultsFor({ databaseLink, redisLink, redis, leaseMs: LEASE_MS });
    return await deliverUnderFaults({ database, instances, faults, events, rounds, random: seeded(seed) });
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

async function deliverUnderFaults({ database, instances, faults, events, rounds, random }) {
  const count = async (from) => Number((await database.query(`SELECT COUNT(*) AS n FROM ${from}`))[0].n);
  const deliveries = deliveriesFor(events, random);
  const plan = Array.from({ length: rounds }, () => random.shuffled(Object.keys(faults))).flat();
  const ports = instances.map((instance) => instance.config.port);
  const sender = startSending(deliveries, ports, SECRET);

  // Each fault has its share of the deliveries, and strikes while they are being sent and handled.
  const share = deliveries.length / plan.length;
  for (const [index, fault] of plan.entries()) {
    const [from, until] = [index * share, Math.ceil((index + 1) * share)];
    sender.allow(until);
    while (sender.state.started < from + share / 3) await setTimeout(2);
    await faults[fault](instances[random.below(instances.length)]);
  }
  await sender.finished;

  let [least, progressAt] = [Infinity, Date.now()];
  while (least > 0 && Date.now() - progressAt < STALL_MS) {
    await setTimeout(500);
    const open =
      (await count("webhook_inbox_events WHERE state = 'new'")) +
      (await count("webhook_inbox_runs WHERE state = 'pending'"));
    if (open < least) [least, progressAt] = [open, Date.now()];
  }
  for (const instance of instances) await instance.end('SIGTERM');

  const times = new Map();
  for (const { event_id: id } of await database.query('SELECT event_id FROM ledger'))
    times.set(id, (times.get(id) ?? 0) + 1);
  return {
    faults: plan.length,
    requests: sender.state.attempts,
    abandoned: sender.state.abandoned,
    acknowledged: sender.state.acknowledged.size,
    lostRuns: await count('webhook_inbox_runs WHERE history LIKE \'%"lost":true%\''),
    missing: [...sender.state.acknowledged].filter((id) => !times.has(id)).length,
    repeated: [...times.values()].filter((n) => n > 1).length,
    crashes: instances.flatMap((instance) => instance.crashes),
  };
}
