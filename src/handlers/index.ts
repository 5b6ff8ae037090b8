export { OnWebhook, type OnWebhookOptions } from './on-webhook.decorator.js';
export type { WebhookContext } from './webhook-context.js';
