import type { WebhooksHealthIndicator, WebhooksService } from 'nestjs-webhook-inbox';

/** Nest's template emits declarations, so an app can return only the types that the package exports by name. */
export async function report(webhooks: WebhooksService, health: WebhooksHealthIndicator) {
  const page = await webhooks.list();
  const item = page.items[0];
  return {
    ...(await webhooks.stats()),
    ...(await health.isHealthy('inbox')),
    item: { ...item },
    run: { ...item.runs[0] },
    results: [await webhooks.replay({}), await webhooks.discard({}), await webhooks.prune()] as const,
    catchUp: { ...(await webhooks.catchUp('bezanbecard')) },
  };
}
