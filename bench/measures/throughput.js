import { handledRate } from '../handled-rate.js';
import { interleaved, onStage } from '../stage.js';

const ours = ['postgres', 'mysql', 'sqlite'].flatMap((type) =>
  [undefined, 'bull', 'bullmq'].flatMap((queue) =>
    ['express', 'fastify'].map((adapter) => ({
      name: `inbox ${type} ${adapter} ${queue ?? 'in-process'}`,
      receiver: 'inbox',
      type,
      adapter,
      queue,
    })),
  ),
);

const CASES = [
  { name: 'baseline', receiver: 'baseline', type: 'postgres' },
  { name: 'baseline bull', receiver: 'baseline', type: 'postgres', queue: 'bull' },
  { name: 'bare express', receiver: 'express' },
  { name: 'golevelup', receiver: 'golevelup' },
  ...ours,
];

const onEmptyDatabase = (each, load) =>
  onStage(async (stage) =>
    handledRate(stage, { ...each, database: each.type && (await stage.database(each.type)) }, load),
  );

export async function throughput({ runs, seconds, only }) {
  const cases = CASES.filter(({ name }) => only.test(name));
  const medians = await interleaved(runs, cases, (each) => onEmptyDatabase(each, { seconds }));
  return cases.map(({ name }, index) => ({
    name,
    ...medians[index],
    [`× ${cases[0].name}`]: medians[index].handled / medians[0].handled,
  }));
}

export async function oneConnection({ runs, seconds }) {
  const cases = CASES.filter(({ name }) => /^baseline$|postgres.*in-process/.test(name));
  const medians = await interleaved(runs, cases, (each) => onEmptyDatabase(each, { seconds, connections: 1 }));
  return cases.map(({ name }, index) => ({
    name,
    p50Ms: medians[index].p50Ms,
    '× baseline': medians[index].p50Ms / medians[0].p50Ms,
  }));
}
