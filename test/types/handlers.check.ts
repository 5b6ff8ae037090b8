import { applyDecorators } from '@nestjs/common';
import {
  type BezanbecardEvent,
  type BezanbecardPaymentEvent,
  type IrnotiEvent,
  type IrnotiMessageEvent,
  OnWebhook,
  type OnWebhookOptions,
  type WebhookContext,
  type WebhookEvent,
} from 'nestjs-webhook-inbox';

class OrderDto {
  orderId!: string;
}

declare const configuredName: string;
const sharedOptions: OnWebhookOptions = { provider: 'bezanbecard', concurrency: 2 };

export class Fitting {
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  async exact(_event: WebhookEvent<BezanbecardPaymentEvent>, _context: WebhookContext) {}

  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  narrowed(_event: WebhookEvent<{ type: 'payment.succeeded'; data: { object: { amount: number } } }>) {}

  @OnWebhook(['payment.succeeded', 'payment.overpaid'], { provider: 'bezanbecard' })
  list(_event: WebhookEvent<BezanbecardPaymentEvent>) {}

  @OnWebhook('payment.*', { provider: 'bezanbecard' })
  pattern(_event: WebhookEvent<BezanbecardPaymentEvent>) {}

  @OnWebhook(['*', 'receipt.uploaded', 'payment.succeeded'], { provider: 'bezanbecard' })
  general(_event: WebhookEvent<BezanbecardEvent>) {}

  @OnWebhook('message.delivered', { provider: 'irnoti' })
  delivered(_event: WebhookEvent<IrnotiMessageEvent>) {}

  @OnWebhook('message.delivered', { provider: 'irnoti' })
  wider(_event: WebhookEvent<IrnotiEvent>) {}

  @OnWebhook('message.delivered', { provider: 'irnoti' })
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  stacked(_event: WebhookEvent<IrnotiMessageEvent | BezanbecardPaymentEvent>) {}

  @OnWebhook('*', { provider: ['irnoti', 'bezanbecard'] })
  unknownPayload(_event: WebhookEvent) {}

  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  noParameters() {}

  @OnWebhook('payment.succeeded')
  noProvider(_event: WebhookEvent<BezanbecardPaymentEvent>, _context: WebhookContext) {}

  @OnWebhook('paid', { provider: 'unlisted' })
  @OnWebhook(configuredName, { provider: configuredName })
  @OnWebhook('paid', sharedOptions)
  unlistedProvider(_event: WebhookEvent<{ anything: true }>) {}

  @OnWebhook('payment.succeeded', { provider: 'bezanbecard', dto: OrderDto })
  @OnWebhook('paid', { dto: OrderDto })
  dto(_event: WebhookEvent<OrderDto>) {}

  @OnWebhook('payment.succeeded', { provider: 'bezanbecard', serializeBy: (event) => event.payload.data.object.id })
  @OnWebhook('payment.overpaid', { serializeBy: (event) => event.payload.data.object.id, provider: 'bezanbecard' })
  @OnWebhook('payment.processing', { serializeBy: (event) => event.payload.data.object.id })
  @OnWebhook('payment.*', { serializeBy: (event: WebhookEvent<BezanbecardPaymentEvent>) => event.payload.id })
  serialized(_event: WebhookEvent<BezanbecardPaymentEvent>) {}
}

export const composed = applyDecorators(OnWebhook('payment.succeeded', { provider: 'bezanbecard' }), OnWebhook('*'));
export const plain: MethodDecorator = OnWebhook('*');

export class NotFitting {
  // @ts-expect-error another sender's payload
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  otherSender(_event: WebhookEvent<IrnotiMessageEvent>) {}

  // @ts-expect-error Irnoti's amounts are strings
  @OnWebhook('message.delivered', { provider: 'irnoti' })
  wrongField(_event: WebhookEvent<{ data: { totalPrice: number } }>) {}

  // @ts-expect-error the payload has no such field
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard' })
  extraField(_event: WebhookEvent<BezanbecardPaymentEvent & { customer: string }>) {}

  // @ts-expect-error not every event is about a payment
  @OnWebhook('*', { provider: 'bezanbecard' })
  tooNarrowForAll(_event: WebhookEvent<BezanbecardPaymentEvent>) {}

  // @ts-expect-error a misspelt type is not a payment's
  @OnWebhook('payment.succeded', { provider: 'bezanbecard' })
  misspelt(_event: WebhookEvent<BezanbecardPaymentEvent>) {}

  // @ts-expect-error one of the two types does not fit
  @OnWebhook(['payment.succeeded', 'payment.overpaid'], { provider: 'bezanbecard' })
  tooNarrowForList(_event: WebhookEvent<{ type: 'payment.succeeded' }>) {}

  // @ts-expect-error one of the two providers does not fit
  @OnWebhook('*', { provider: ['irnoti', 'bezanbecard'] })
  tooNarrowForProviders(_event: WebhookEvent<IrnotiEvent>) {}

  // @ts-expect-error the parameter is the event, not its payload
  @OnWebhook('payment.succeeded')
  barePayload(_payload: BezanbecardPaymentEvent) {}

  // @ts-expect-error the second parameter is the context
  @OnWebhook('paid')
  wrongContext(_event: WebhookEvent, _attempt: number) {}

  // @ts-expect-error the payload is the dto
  @OnWebhook('paid', { dto: OrderDto })
  notTheDto(_event: WebhookEvent<{ total: number }>) {}

  // @ts-expect-error the payload is inferred, and has no such field
  @OnWebhook('message.delivered', { provider: 'irnoti', serializeBy: (event) => event.payload.data.object.id })
  wrongKey() {}

  // @ts-expect-error no such option
  @OnWebhook('paid', { providers: 'irnoti' })
  wrongOption() {}
}
