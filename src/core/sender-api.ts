import type { WebhookEvent } from './webhook-event.js';

export interface ApiOptions {
  key: string;
  baseUrl?: string;
}

export interface EventQuery {
  /** Exact types, `payment.*` or `*`. */
  readonly types: readonly string[];
  readonly since: Date;
  readonly signal: AbortSignal;
}

/** The optional part of a provider that calls its sender. */
export interface SenderApi {
  /** How far back the sender lists events. */
  readonly historyDays: number;
  /** Pages of events, each as a delivery's JSON body would hold it. It may give more than was asked, never less. */
  listEvents(query: EventQuery): AsyncIterable<readonly unknown[]>;
  /** The object that the event is about, as it is now. */
  refetch(event: WebhookEvent, signal: AbortSignal): Promise<unknown>;
}
