export { OnWebhook, type OnWebhookOptions } from './on-webhook.decorator.js';
export type { WebhookContext } from './webhook-context.js';
export type { PayloadsByType, WebhookPayload, WebhookPayloads } from './webhook-payloads.js';
