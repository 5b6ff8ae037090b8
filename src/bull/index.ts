export type { QueueModuleOptions } from '../dispatch/work-queue.js';
export { WebhooksBullModule } from './webhooks-bull.module.js';
