import { OnWebhook, stripe, WebhooksModule } from '../../lib/esm/index.js';
import { queueModules } from '../../test/support/queue-modules.js';
import { SECRET, TYPE } from '../events.js';
import { decorateMethod, startNest } from './nest.js';

/** This package, with default options. */
export async function start({ database, adapter, role, queue, redisPort }, handle) {
  class Orders {
    fulfil(event) {
      handle(event.payload);
    }
  }
  decorateMethod(Orders, 'fulfil', OnWebhook(TYPE));
  const webhooks = WebhooksModule.forRoot({ providers: [stripe({ secret: SECRET })], dataSource: database, role });
  const imports = [webhooks, ...(await queueModules(queue, redisPort))];
  return startNest({ imports, providers: [Orders] }, { adapter, role });
}
