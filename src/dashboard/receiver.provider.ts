import type { FactoryProvider } from '@nestjs/common';
import { WebhooksConfigError } from '../core/errors.js';
import { RUNTIME } from '../core/tokens.js';
import type { WebhooksRuntime } from '../webhooks.runtime.js';

/** The `WebhooksRuntime` that the dashboard shows. All else injects it by this token, so that its checks come first. */
export const RECEIVER = Symbol('receiver');

export function receiverProvider(path: string): FactoryProvider<WebhooksRuntime> {
  return {
    provide: RECEIVER,
    inject: [{ token: RUNTIME, optional: true }],
    useFactory(runtime?: WebhooksRuntime) {
      if (!runtime) {
        throw new WebhooksConfigError(
          'dashboard',
          'has no inbox to show',
          'Import WebhooksModule.forRoot() beside it.',
        );
      }
      for (const { name } of runtime.senders.all)
        keepApart(path, `${runtime.settings.path}/${name}`.replace(/^\//, ''));
      return runtime;
    },
  };
}

function keepApart(path: string, deliveryRoute: string): void {
  const [own, theirs] = [`${path}/`.toLowerCase(), `${deliveryRoute}/`.toLowerCase()];
  if (!own.startsWith(theirs) && !theirs.startsWith(own)) return;
  const fix = 'Choose another, or leave it out for webhook-inbox.';
  throw new WebhooksConfigError('dashboard.path', `overlaps /${deliveryRoute}, where deliveries arrive`, fix);
}
