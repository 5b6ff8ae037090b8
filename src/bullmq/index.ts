export type { QueueModuleOptions } from '../dispatch/work-queue.js';
export { WebhooksBullMqModule } from './webhooks-bullmq.module.js';
