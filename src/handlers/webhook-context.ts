import type { EntityManager } from 'typeorm';

export interface WebhookContext {
  /** From 1. It keeps counting over replays. */
  readonly attempt: number;
  /** Aborted when the run times out, loses its lease, or outlasts the drain on shutdown. */
  readonly signal: AbortSignal;
  /** The same for every attempt of this handler on this event: pass it to outgoing calls. */
  readonly idempotencyKey: string;
  /** For `transactional` handlers: what is written through it commits together with the run's completion. */
  readonly manager: EntityManager;
  /** The object that the event is about, as the sender has it now. Needs the provider's `api` option. */
  refetch<Subject = unknown>(): Promise<Subject>;
}
