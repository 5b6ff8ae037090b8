import { Injectable } from '@nestjs/common';
import {
  type BezanbecardPaymentEvent,
  NonRetryableError,
  OnWebhook,
  type WebhookContext,
  type WebhookEvent,
} from 'nestjs-webhook-inbox';
import { LedgerEntry } from './ledger-entry.entity.js';
import { Order } from './order.entity.js';

@Injectable()
export class Ledger {
  /** Both writes commit together with the run's "done" mark, or none of the three does. */
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard', transactional: true })
  async credit(event: WebhookEvent<BezanbecardPaymentEvent>, { manager }: WebhookContext): Promise<void> {
    const { id: paymentId, reference, amount_received: amount } = event.payload.data.object;
    if (!reference) throw new NonRetryableError(`The payment ${paymentId} names no order.`);
    await manager.insert(LedgerEntry, { reference, paymentId, amount });

    const order = await manager.findOneBy(Order, { reference });
    // A webhook can overtake the checkout's own commit, so this is worth a retry.
    if (!order) throw new Error(`There is no order ${reference} yet.`);
    if (amount >= order.amount) await manager.update(Order, { reference }, { status: 'paid' });
  }
}
