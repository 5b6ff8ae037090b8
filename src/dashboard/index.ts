export { basicAuth, type BasicAuthCredentials, type BasicAuthFactory } from './basic-auth.guard.js';
export type { WebhooksDashboardOptions } from './dashboard.options.js';
export { WebhooksDashboardModule } from './webhooks-dashboard.module.js';
