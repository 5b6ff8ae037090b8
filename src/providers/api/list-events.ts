import { at, textAt } from '../../core/json.js';
import type { EventQuery } from '../../core/sender-api.js';
import type { ApiClient } from './api-client.js';
import { SenderApiError } from './sender-api-error.js';

type Query = Readonly<Record<string, string>>;

/** Lists `/v1/events` in Stripe's manner, once for each filter on types. */
export async function* listEvents(
  client: ApiClient,
  { since, signal }: EventQuery,
  typeFilters: readonly Query[],
  shared: Query = {},
): AsyncGenerator<readonly unknown[]> {
  const query = { 'created[gte]': String(Math.floor(since.getTime() / 1000)), ...shared };
  for (const filter of typeFilters) {
    try {
      yield* pages(client, { ...filter, ...query }, signal);
    } catch (error) {
      if (!refusesType(error, filter)) throw error;
      // A handler without `provider` hears every sender, so its type may be unknown to this one.
      yield* pages(client, query, signal);
      return;
    }
  }
}

function refusesType(error: unknown, filter: Query): boolean {
  if (!(error instanceof SenderApiError) || error.status !== 400) return false;
  return Object.values(filter).some((type) => error.message.includes(type) || /\btypes?\b/i.test(error.message));
}

/** Any doubt about a page is an error: taking it for the end would move the cursor past unread events. */
async function* pages(client: ApiClient, query: Query, signal: AbortSignal): AsyncGenerator<readonly unknown[]> {
  const positions = new Set<string>();
  for (let position: Query = {}; ;) {
    const call = { path: '/v1/events', query: { ...query, ...position }, signal };
    const page = await client.call(call);
    const [events, hasMore] = [at(page, 'data'), at(page, 'has_more')];
    if (!Array.isArray(events) || typeof hasMore !== 'boolean') {
      throw client.wrongShape(call, 'is not of the form { data: [], has_more }');
    }
    if (!events.every(isEvent)) {
      throw client.wrongShape(call, 'lists an event without an id, a type, or a created time in unix seconds');
    }
    yield events;
    if (!hasMore) return;

    const last = textAt(events.at(-1), 'id');
    if (last === undefined) throw client.wrongShape(call, 'is an empty page that says more is to come');
    if (positions.has(last)) throw client.wrongShape(call, 'repeats a page, as if starting_after were ignored');
    positions.add(last);
    position = { starting_after: last };
  }
}

function isEvent(event: unknown): boolean {
  const created = at(event, 'created');
  // A time in milliseconds would make every event look recent.
  const isInSeconds = typeof created === 'number' && created > 0 && created < 1e11;
  return isInSeconds && textAt(event, 'id') !== undefined && textAt(event, 'type') !== undefined;
}
