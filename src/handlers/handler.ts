import type { Subscription } from '../core/subscription.js';
import type { WebhookEvent } from '../core/webhook-event.js';
import type { WebhookContext } from './webhook-context.js';

/** One `@OnWebhook` method, with its options checked and their defaults applied. */
export interface Handler extends Subscription {
  readonly transactional: boolean;
  readonly serializeBy: ((event: WebhookEvent) => unknown) | undefined;
  readonly concurrency: number;
  readonly retryDelaysMs: readonly number[];
  readonly timeoutMs: number;
  invoke(event: WebhookEvent, context: WebhookContext): Promise<unknown>;
}
