import { describe, expect, test } from '@jest/globals';
import { BullModule } from '@nestjs/bull';
import { HealthCheckService, TerminusModule } from '@nestjs/terminus';
import { context, metrics, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { WebhooksBullModule } from '../../src/bull/index.js';
import { NonRetryableError, WebhooksHealthIndicator } from '../../src/index.js';
import { startApp } from '../support/app.js';
import { onTestFinished } from '../support/cleanup.js';
import { sqliteFile } from '../support/databases.js';
import { deliver, handler, payment, payments, range, ROUTE, signed } from '../support/deliveries.js';
import { eventually } from '../support/expectations.js';
import { scratchRedis } from '../support/scratch-redis.js';
import { setting } from '../support/suites.js';

const forge = (app) => app.post(ROUTE, signed('{}', { secret: 'wrong' }));
const dies = handler('dies', () => Promise.reject(new NonRetryableError('no such order')), { types: 'bad' });

test.each(['in one process', ...(setting('redis') ? ['across a queue'] : [])])(
  'one trace holds the request and each attempt, %s',
  async (how) => {
    const exporter = new InMemorySpanExporter();
    trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    onTestFinished(() => (trace.disable(), context.disable()));
    const tracer = trace.getTracer('app');

    const Handler = handler('ship', async (_event, { attempt }) => {
      await Promise.resolve();
      if (attempt === 1) throw new Error('not yet');
      tracer.startSpan('own work').end();
    });
    // As the HTTP instrumentation does: around everything that the server does with a request.
    const configure = (app) => {
      const server = app.getHttpServer();
      const [listener] = server.listeners('request');
      server
        .off('request', listener)
        .on('request', (...args) => tracer.startActiveSpan('POST', (span) => (listener(...args), span.end())));
    };
    const webhooks = { providers: [payments()], dataSource: sqliteFile(), retryDelaysMs: [1] };
    let app;
    if (how === 'in one process') app = await startApp({ webhooks, configure, handlers: [Handler] });
    else {
      const redis = await scratchRedis();
      const imports = () => [BullModule.forRoot({ url: redis.url }), WebhooksBullModule.register()];
      app = await startApp({ imports: imports(), configure, webhooks: { ...webhooks, role: 'receiver' } });
      await startApp({
        imports: imports(),
        http: false,
        handlers: [Handler],
        webhooks: { ...webhooks, role: 'worker' },
      });
    }
    await deliver(app, 'A');
    await app.settled();

    const spans = exporter.getFinishedSpans();
    const parentOf = (span) => spans.find((each) => each.spanContext().spanId === span.parentSpanContext?.spanId)?.name;
    expect(spans.map((span) => [span.name, parentOf(span), span.status.code === SpanStatusCode.ERROR])).toEqual([
      ['POST', undefined, false],
      ['receive bezanbecard', 'POST', false],
      ['process ship', 'receive bezanbecard', true],
      ['own work', 'process ship', false],
      ['process ship', 'receive bezanbecard', false],
    ]);
    expect(new Set(spans.map((span) => span.spanContext().traceId)).size).toBe(1);
    expect(spans.at(-1).attributes).toMatchObject({ 'webhook.event.id': 'A', 'webhook.attempt': 2 });
  },
);

describe('metrics', () => {
  function collect() {
    const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
    const provider = new MeterProvider({
      readers: [new PeriodicExportingMetricReader({ exporter, exportIntervalMillis: 3_600_000 })],
    });
    metrics.setGlobalMeterProvider(provider);
    onTestFinished(() => (metrics.disable(), provider.shutdown()));
    return async () => {
      await provider.forceFlush();
      const all = exporter
        .getMetrics()
        .at(-1)
        .scopeMetrics.flatMap((scope) => scope.metrics);
      const points = ({ dataPoints }) =>
        dataPoints.map(({ attributes, value }) => [Object.values(attributes).join(' '), value.count ?? value]);
      return Object.fromEntries(all.map((metric) => [metric.descriptor.name, Object.fromEntries(points(metric))]));
    };
  }

  test('count and time each outcome, under labels that no sender can add to', async () => {
    const read = collect();
    const app = await startApp({
      webhooks: { providers: [payments()] },
      handlers: [dies, handler('works', () => {}, { types: 'good.*' })],
    });
    for (const n of [0, 1, 2, 2]) await deliver(app, n, { type: `good.${n}` });
    await deliver(app, 'bad', { type: 'bad' });
    await forge(app);
    await app.post('/webhooks/nobody', {});
    await app.settled();

    const deliveries = { 'bezanbecard accepted': 5, 'bezanbecard signature_mismatch': 1 };
    const attempts = { 'bezanbecard works done': 3, 'bezanbecard dies failed': 1 };
    expect(await read()).toEqual({
      'webhook.deliveries': deliveries,
      'webhook.reply.duration': deliveries,
      'webhook.events': { 'bezanbecard new': 4, 'bezanbecard duplicate': 1 },
      'webhook.attempts': attempts,
      'webhook.run.duration': attempts,
      'webhook.dead_runs': { 'bezanbecard dies': 1 },
      'webhook.backlog.size': { '': 0 },
      'webhook.backlog.age': { '': 0 },
    });
  });

  test('and the health check show a backlog and its age', async () => {
    const read = collect();
    let now = 1793000000000;
    const app = await startApp({
      imports: [TerminusModule],
      webhooks: { providers: [payments()], role: 'receiver', clock: () => now },
    });
    await app.post(ROUTE, signed(payment('A'), { now }));
    now += 90_000;
    expect(await read()).toMatchObject({ 'webhook.backlog.size': { '': 1 }, 'webhook.backlog.age': { '': 90 } });

    const check = (options) =>
      app.app.get(HealthCheckService).check([() => app.app.get(WebhooksHealthIndicator).isHealthy('inbox', options)]);
    expect(await check()).toMatchObject({
      status: 'ok',
      info: { inbox: { status: 'up', backlog: 1, backlogAgeMs: 90_000 } },
    });
    await expect(check({ maxBacklogAgeMs: 60_000 })).rejects.toMatchObject({
      status: 503,
      response: { error: { inbox: { status: 'down' } } },
    });
  });
});

describe('alerts', () => {
  test('onDead hears of each dead run, and its own failure harms nothing', async () => {
    const dead = [];
    const onDead = (run) => (dead.push(run), Promise.reject(new Error('the pager is down')));
    const app = await startApp({ webhooks: { providers: [payments()], alerts: { onDead } }, handlers: [dies] });
    await deliver(app, 'A', { type: 'bad' });
    await eventually(() => app.logs).toContain('error: alerts.onDead failed: the pager is down');
    expect(dead).toEqual([
      {
        provider: 'bezanbecard',
        id: 'A',
        type: 'bad',
        handler: 'dies',
        attempts: 1,
        error: expect.stringContaining('no such order'),
      },
    ]);
  });

  test('onRefusalStreak hears of five refusals in a row, and not again for a quarter of an hour', async () => {
    const streaks = [];
    let skew = 0;
    const alerts = { onRefusalStreak: (streak) => streaks.push(streak) };
    const app = await startApp({ webhooks: { providers: [payments()], alerts, clock: () => Date.now() + skew } });
    for (const n of range(9)) await (n === 4 ? deliver(app, 'A') : forge(app));
    expect(streaks).toEqual([]);
    await Promise.all(range(20).map(() => forge(app)));
    skew = 15 * 60_000;
    await app.post(ROUTE, signed(payment('B')));
    expect(streaks).toEqual([
      { provider: 'bezanbecard', count: 5, reason: 'signature_mismatch' },
      { provider: 'bezanbecard', count: 25, reason: 'timestamp_stale' },
    ]);
  });
});
