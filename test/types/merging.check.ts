import { OnWebhook, type PayloadsByType, type WebhookEvent, type WebhookPayload } from 'nestjs-webhook-inbox';

type Paid = { type: 'invoice.paid'; total: number };
type Voided = { type: 'invoice.voided'; reason: string };

declare module 'nestjs-webhook-inbox' {
  interface WebhookPayloads {
    acme: PayloadsByType<Paid | Voided>;
    'bezanbecard-test': WebhookPayloads['bezanbecard'];
  }
}

export class Merged {
  @OnWebhook('invoice.paid', { provider: 'acme', serializeBy: (event) => event.payload.total })
  exact(_event: WebhookEvent<Paid>) {}

  @OnWebhook(['invoice.*', '*'], { provider: 'acme' })
  patterns(_event: WebhookEvent<Paid | Voided>) {}

  @OnWebhook('invoice.created', { provider: 'acme' })
  unlistedType(_event: WebhookEvent<{ anything: true }>) {}

  @OnWebhook('payment.succeeded', { provider: 'bezanbecard-test' })
  renamed(event: WebhookEvent<WebhookPayload<'bezanbecard-test', 'payment.succeeded'>>): number {
    return event.payload.data.object.amount;
  }

  // @ts-expect-error another type's payload
  @OnWebhook('invoice.voided', { provider: 'acme' })
  otherType(_event: WebhookEvent<Paid>) {}

  // @ts-expect-error the pattern also matches invoice.voided
  @OnWebhook('invoice.*', { provider: 'acme' })
  tooNarrow(_event: WebhookEvent<Paid>) {}

  // @ts-expect-error the second name is checked like the first
  @OnWebhook('payment.succeeded', { provider: 'bezanbecard-test' })
  otherSender(_event: WebhookEvent<Paid>) {}
}
