import { BullModule, getQueueToken } from '@nestjs/bull';
import { BadRequestException, Body, Controller, HttpCode, Post, UseGuards } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DataSource, EntitySchema } from 'typeorm';
import { ROUTE } from '../events.js';
import { decorateMethod, startNest } from './nest.js';
import { isAuthentic } from './verify.js';

const Event = new EntitySchema({
  name: 'baseline_events',
  columns: {
    id: { type: 'varchar', primary: true },
    type: { type: 'varchar' },
    payload: { type: 'jsonb' },
    processed_at: { type: 'timestamptz', nullable: true },
  },
});

const signatureGuard = {
  canActivate(context) {
    const { headers, rawBody } = context.switchToHttp().getRequest();
    if (isAuthentic(headers['stripe-signature'], rawBody)) return true;
    throw new BadRequestException();
  },
};

/** What a competent user writes by hand: a guard, one insert before the reply, and one update after the handler. */
export async function start({ database, queue, redisPort }, handle) {
  let events;
  let jobs;

  async function process(event) {
    handle(event);
    await events.update(event.id, { processed_at: new Date() });
  }

  class WebhookController {
    async receive(event) {
      const row = { id: event.id, type: event.type, payload: event };
      const { raw } = await events.createQueryBuilder().insert().values(row).orIgnore().returning('id').execute();
      if (raw.length > 0 && jobs) await jobs.add(event, { removeOnComplete: true, attempts: 5 });
      else if (raw.length > 0) process(event).catch(console.error);
      return { received: true };
    }
  }
  Body()(WebhookController.prototype, 'receive', 0);
  decorateMethod(WebhookController, 'receive', Post(ROUTE), HttpCode(200), UseGuards(signatureGuard));
  Controller()(WebhookController);

  const bull = [
    BullModule.forRoot({ redis: { host: '127.0.0.1', port: redisPort } }),
    BullModule.registerQueue({ name: 'events' }),
  ];
  const imports = [
    TypeOrmModule.forRoot({ ...database, entities: [Event], synchronize: true }),
    ...(queue ? bull : []),
  ];
  const started = await startNest({ imports, controllers: [WebhookController] }, { rawBody: true });
  events = started.app.get(DataSource).getRepository(Event);
  if (queue) {
    jobs = started.app.get(getQueueToken('events'));
    // As many at once as the inbox runs by default.
    jobs.process(64, (job) => process(job.data));
  }
  return started;
}
