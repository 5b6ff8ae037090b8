import type { JSX } from 'preact';
import type { EventDetail, EventPage, Wire } from '../../contract.js';
import { apiUrl } from '../api.js';
import { EventList } from '../events/event-list.js';
import { Card } from '../parts/card.js';
import { Loaded } from '../parts/loaded.js';
import { eventsLink } from '../route.js';
import { useResource } from '../use-resource.js';

const SHOWN = 6;

/** The other events about the same object, such as the refund of a payment that is about to be replayed. */
export function Related({ event }: { event: Wire<EventDetail> }): JSX.Element | null {
  const filter = { about: event.objectId, provider: event.provider, tenant: event.tenant };
  const page = useResource<EventPage>(apiUrl('events', { ...filter, limit: String(SHOWN) }));
  const others = page.data?.items.filter(({ ref }) => ref !== event.ref) ?? [];
  if (others.length === 0 && !page.error) return null;
  return (
    <Card title="About the same object" aside={<a href={eventsLink(filter)}>See all</a>}>
      <Loaded resource={page}>{() => <EventList rows={others} />}</Loaded>
    </Card>
  );
}
