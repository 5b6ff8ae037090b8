import type { Delivery } from '../core/delivery.js';
import { messageOf } from '../core/errors.js';
import { hashOf, sha256 } from '../core/hash.js';
import type { IncomingEvent } from '../core/incoming-event.js';
import type { ParsedEvent, WebhookProvider } from '../core/provider.js';

/** More than any known sender puts in one request. */
const MAX_EVENTS_PER_DELIVERY = 20_000;

export interface EventSource extends WebhookProvider {
  readonly name: string;
  readonly livemode: boolean | undefined;
}

/** The events of an authentic delivery, each with its identity. Never throws, and never gives none. */
export function readEvents(source: EventSource, delivery: Delivery, tenant: string | undefined): IncomingEvent[] {
  let bodyHash: string | undefined;
  const hashBody = (): string => (bodyHash ??= sha256(delivery.rawBody));
  const keyOf = (...identity: unknown[]): string => hashOf([source.name, tenant ?? null, ...identity]);
  const unreadable = (hash: string, cause: string, payloadJson?: string): IncomingEvent => ({
    key: keyOf('unreadable', hash),
    id: hash,
    type: '',
    provider: source.name,
    tenant,
    payloadJson,
    outcome: 'unreadable',
    cause,
  });

  function identify(event: ParsedEvent): IncomingEvent {
    const payloadJson = delivery.isWholeBody(event.payload) ? undefined : JSON.stringify(event.payload ?? null);
    const hashContent = (): string => (payloadJson === undefined ? hashBody() : sha256(payloadJson));
    if (!event.type) return unreadable(hashContent(), 'the event has no type', payloadJson);

    const given = asText(event.id);
    const id = given ?? (event.key ? hashOf(event.key) : hashContent());
    let key: string;
    if (event.key) key = keyOf('key', ...event.key);
    else if (given === undefined) key = keyOf('content', id);
    else key = event.idUnsigned ? keyOf('unsigned', id, hashContent()) : keyOf('id', id);

    const otherMode = source.livemode !== undefined && event.livemode === !source.livemode;
    return {
      key,
      id,
      type: String(event.type),
      provider: source.name,
      tenant,
      payloadJson,
      outcome: otherMode ? 'ignored' : undefined,
      cause: otherMode ? `a ${event.livemode ? 'live' : 'test'} event, and livemode is ${source.livemode}` : undefined,
      createdAt: event.createdAt?.getTime() || undefined,
      objectId: asText(event.objectId),
      reference: asText(event.reference),
    };
  }

  try {
    const events = [source.definition.read(delivery, source.options)].flat();
    if (events.length === 0) return [unreadable(hashBody(), 'the body holds no event')];
    if (events.length <= MAX_EVENTS_PER_DELIVERY) return events.map(identify);
    return [unreadable(hashBody(), `the body holds more than ${MAX_EVENTS_PER_DELIVERY} events`)];
  } catch (error) {
    return [unreadable(hashBody(), causeOf(error, delivery))];
  }
}

// Providers written in JavaScript can give numbers and nulls.
function asText(value: unknown): string | undefined {
  return ['string', 'number', 'bigint'].includes(typeof value) && value !== '' ? String(value) : undefined;
}

function causeOf(error: unknown, delivery: Delivery): string {
  if (delivery.rawBody.length === 0) return 'the body is empty';
  // A parser's own message quotes the body, which does not belong in a log.
  return (error as Error | undefined)?.name === 'SyntaxError' ? 'the body is not valid JSON' : messageOf(error);
}
