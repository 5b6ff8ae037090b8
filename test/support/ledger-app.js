// An app in a process of its own, on the built package. Its handler appends to a table that has no unique key.
import 'reflect-metadata';
import { setTimeout } from 'node:timers/promises';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { bezanbecard, OnWebhook, WebhooksModule } from 'nestjs-webhook-inbox';
import { DataSource } from 'typeorm';
import { queueModules } from './queue-modules.js';

const { database, secret, port = 0, queue, redisPort, transactional, webhooks } = JSON.parse(process.argv[2]);

class Ledger {
  constructor(dataSource) {
    this.dataSource = dataSource;
  }

  /** The event says how to misbehave: `crash` always, `hang` or `fail` on the first attempt, or take `workMs`. */
  async append({ id, payload }, context) {
    const { crash, hang, fail, workMs } = payload.data.object;
    const manager = transactional ? context.manager : this.dataSource;
    await manager.query(`INSERT INTO ledger (event_id) VALUES (${database.type === 'postgres' ? '$1' : '?'})`, [id]);
    if (crash) process.kill(process.pid, 'SIGKILL');
    if (hang && context.attempt === 1) {
      process.send('hanging');
      await new Promise((resolve) => process.once('message', resolve));
    }
    if (fail && context.attempt === 1) throw new Error('a failure after the write');
    if (workMs) await setTimeout(workMs);
  }
}
OnWebhook('payment.*', { transactional })(Ledger.prototype, 'append', {});

class AppModule {}
Module({
  imports: [
    TypeOrmModule.forRoot({ ...database, retryDelay: 200 }),
    WebhooksModule.forRoot({ providers: [bezanbecard({ secret })], ...webhooks }),
    ...(await queueModules(queue, redisPort)),
  ],
  providers: [{ provide: Ledger, inject: [DataSource], useFactory: (dataSource) => new Ledger(dataSource) }],
})(AppModule);

const options = { logger: ['warn', 'error'] };
const isWorker = webhooks?.role === 'worker';
const app = await (isWorker
  ? NestFactory.createApplicationContext(AppModule, options)
  : NestFactory.create(AppModule, options));
app.enableShutdownHooks();
if (!isWorker) await app.listen(port, '127.0.0.1');

// Nothing but the app may keep the process alive, so that a test can see it end by itself.
process.on('message', (message) => message === 'close' && app.close());
process.on('disconnect', () => process.exit(1));
process.channel.unref();
process.send({ url: isWorker ? undefined : await app.getUrl() });
