import { SECRET, TYPE } from '../events.js';
import { decorateMethod, startNest } from './nest.js';

export async function start(_config, handle) {
  // It is CommonJS, and can require Nest only once that has loaded.
  const { StripeModule, StripeWebhookHandler } = await import('@golevelup/nestjs-stripe');
  class Orders {
    fulfil(event) {
      handle(event);
    }
  }
  decorateMethod(Orders, 'fulfil', StripeWebhookHandler(TYPE));
  const webhookConfig = { stripeSecrets: { account: SECRET }, requestBodyProperty: 'rawBody' };
  const imports = [StripeModule.forRoot({ apiKey: 'sk_test_unused', webhookConfig })];
  return { ...(await startNest({ imports, providers: [Orders] }, { rawBody: true })), route: '/stripe/webhook' };
}
