import { strict as assert } from 'node:assert';
import { NestFactory } from '@nestjs/core';
import { signDelivery } from 'nestjs-webhook-inbox';
import { WebhooksDashboardModule } from 'nestjs-webhook-inbox/dashboard';
import { bezanbecardEvent, settleWebhooks } from 'nestjs-webhook-inbox/testing';
import { DataSource } from 'typeorm';
import { AppModule, provider, Shipment } from './app.module.js';

async function main() {
  assert.equal(typeof WebhooksDashboardModule.register, 'function');
  const app = await NestFactory.create(AppModule, { logger: ['warn', 'error'] });
  await app.listen(0, '127.0.0.1');

  const { headers, body } = signDelivery(provider, bezanbecardEvent({ payment: { id: 'pay_installed' } }));
  const url = `${await app.getUrl()}/webhooks/bezanbecard`;
  const send = async (text: string) => (await fetch(url, { method: 'POST', headers, body: text })).status;
  assert.deepEqual([await send(`${body}`), await send(`${body}`), await send(`${body} `)], [200, 200, 400]);

  await settleWebhooks(app);
  assert.equal(await app.get(DataSource).manager.countBy(Shipment, { paymentId: 'pay_installed' }), 1);
  await app.close();
  console.log('An event was delivered, and handled once.');
}

void main();
