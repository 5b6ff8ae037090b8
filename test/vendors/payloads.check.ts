import type { EmitterWebhookEvent, EmitterWebhookEventName } from '@octokit/webhooks';
import { OnWebhook, type PayloadsByType, type WebhookEvent } from 'nestjs-webhook-inbox';
import type Stripe from 'stripe';

declare module 'nestjs-webhook-inbox' {
  interface WebhookPayloads {
    stripe: PayloadsByType<Stripe.Event>;
    github: { [Name in EmitterWebhookEventName]: EmitterWebhookEvent<Name>['payload'] };
  }
}

export class Handlers {
  @OnWebhook('charge.succeeded', { provider: 'stripe', serializeBy: (event) => event.payload.data.object.id })
  charged(_event: WebhookEvent<Stripe.ChargeSucceededEvent>) {}

  @OnWebhook('*', { provider: 'stripe' })
  everything(_event: WebhookEvent<Stripe.Event>) {}

  // @ts-expect-error another event's payload
  @OnWebhook('charge.succeeded', { provider: 'stripe' })
  notAnInvoice(_event: WebhookEvent<Stripe.InvoicePaidEvent>) {}

  @OnWebhook('pull_request.opened', { provider: 'github', serializeBy: (event) => event.payload.pull_request.id })
  opened(_event: WebhookEvent<EmitterWebhookEvent<'pull_request.opened'>['payload']>) {}

  // @ts-expect-error another event's payload
  @OnWebhook('push', { provider: 'github' })
  notAnIssue(_event: WebhookEvent<EmitterWebhookEvent<'issues.opened'>['payload']>) {}
}
