import { Test } from '@nestjs/testing';
import { bezanbecardEvent, deliverWebhook } from 'nestjs-webhook-inbox/testing';
import { AppModule } from './app.module.js';

it('the test kit delivers an event and gives its outcome', async () => {
  const app = (await Test.createTestingModule({ imports: [AppModule] }).compile()).createNestApplication();
  try {
    const { status, runs } = await deliverWebhook(app, 'bezanbecard', bezanbecardEvent());
    expect([status, runs['Orders.fulfil']?.status]).toEqual([200, 'done']);
  } finally {
    await app.close();
  }
}, 30_000);
