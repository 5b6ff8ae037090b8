import type { WebhookEvent } from '../core/webhook-event.js';

export const ON_WEBHOOK_METADATA = 'nestjs-webhook-inbox:on-webhook';

export interface OnWebhookOptions<Payload = never> {
  /** Default: every provider. */
  provider?: string | readonly string[];
  /** The handler's stored identity. Default `Class.method`. */
  name?: string;
  /** Earlier names, whose history and waiting runs this handler takes over. */
  formerNames?: readonly string[];
  /** A class-validator class for the payload. An invalid payload is dead at once. */
  dto?: new () => object;
  /** Gives the handler `context.manager`, whose writes commit together with the run's completion. */
  transactional?: boolean;
  /** Runs with one key do not overlap, on any instance. A run without a key waits for no other. */
  serializeBy?: (event: WebhookEvent<Payload>) => string | number | null | undefined;
  /** This handler's runs at once, per process. */
  concurrency?: number;
  retryDelaysMs?: readonly number[];
  timeoutMs?: number;
}

export interface OnWebhookMetadata {
  readonly types: string | readonly string[];
  readonly options: OnWebhookOptions;
}

/** Marks a method as the handler of event types: exact, `payment.*` or `*`. */
export function OnWebhook(types: string | readonly string[], options: OnWebhookOptions = {}): MethodDecorator {
  // On the class, by method name: a decorator that wraps the method would drop metadata kept on the function.
  return (target, method) => {
    const stacked = (Reflect.getOwnMetadata(ON_WEBHOOK_METADATA, target, method) ?? []) as OnWebhookMetadata[];
    Reflect.defineMetadata(ON_WEBHOOK_METADATA, [{ types, options }, ...stacked], target, method);
  };
}
