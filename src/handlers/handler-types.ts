import type { WebhookEvent } from '../core/webhook-event.js';
import type { WebhookContext } from './webhook-context.js';

/** Fits only a method that can take this payload. With `never`, a method may declare any payload. */
export interface HandlerDecorator<Payload> {
  <Method extends (event: WebhookEvent<Payload>, context: WebhookContext) => unknown>(
    target: object,
    method: string | symbol,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void;
  /** Never called. Overloads are compared loosely, which lets `applyDecorators` take this as a `MethodDecorator`. */
  (target: never, method: never, descriptor: never, unused: never): void;
}

/** Where the payload is not known, a callback may read any field of it, or declare its own type. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- `unknown` would refuse both
export type AnyIfUnknown<Payload> = [Payload] extends [never] ? any : Payload;
