import type { JSX } from 'preact';
import { type EventPage, FILTER_FIELDS } from '../../contract.js';
import { useActions } from '../actions/use-actions.js';
import { apiUrl } from '../api.js';
import { Empty } from '../parts/empty.js';
import { Icon } from '../parts/icon.js';
import { Loaded } from '../parts/loaded.js';
import { eventsLink, overviewLink, type Params } from '../route.js';
import { useResource } from '../use-resource.js';
import { useTitle } from '../use-title.js';
import { EventList } from './event-list.js';
import { Filters } from './filters.js';

const REFRESH_MS = 2000;

export function EventsPage({ params }: { params: Params }): JSX.Element {
  // Unknown parameters go to the server too. Dropping a misspelt one would widen an action.
  const { cursor, ...filter } = params;
  const isFiltered = FILTER_FIELDS.some((field) => filter[field]);
  // Only a search refreshes by itself: in a busy list, rows would move under the pointer.
  const page = useResource<EventPage>(apiUrl('events', params), ({ items }) =>
    filter.about && items.some(({ status }) => status === 'pending') ? REFRESH_MS : undefined,
  );
  const actions = useActions(page.reload, eventsLink(params));
  const hasRows = Boolean(page.data?.items.length);
  useTitle('Events');

  return (
    <>
      <div class="page-head">
        <h1>Events</h1>
        <div class="buttons">
          <button onClick={page.reload}>Refresh</button>
          <button
            disabled={!hasRows || !isFiltered}
            title={isFiltered ? undefined : 'Choose a filter first'}
            onClick={() => actions.ask({ action: 'discard', filter })}
          >
            <span>
              Discard<span class="wide-only"> matching</span>…
            </span>
          </button>
          <button
            class="primary"
            disabled={!hasRows}
            onClick={() => actions.ask({ action: 'replay', filter, offerForce: isFiltered })}
          >
            <Icon name="replay" />
            <span>
              Replay<span class="wide-only"> matching</span>…
            </span>
          </button>
        </div>
      </div>
      {actions.view}
      <Filters filter={filter} />
      <Loaded resource={page}>
        {({ items, nextCursor }) => (
          <>
            <section class="card" aria-label="Events">
              {items.length > 0 ? <EventList rows={items} /> : <NoEvents filter={filter} isFiltered={isFiltered} />}
            </section>
            <nav class="buttons paging" aria-label="More events">
              {cursor && (
                <a class="button" href={eventsLink(filter)}>
                  Newest
                </a>
              )}
              {nextCursor && (
                <a class="button" href={eventsLink({ ...filter, cursor: nextCursor })}>
                  Older
                </a>
              )}
            </nav>
          </>
        )}
      </Loaded>
    </>
  );
}

function NoEvents({ filter, isFiltered }: { filter: Params; isFiltered: boolean }): JSX.Element {
  if (!isFiltered) return <Empty title="No events yet">Deliveries show here as soon as they are stored.</Empty>;
  if (!filter.about) return <Empty title="No events match these filters" />;
  return (
    <Empty title="No event with this id or reference">
      The search needs the whole id, in the same letter case. Not every sender includes your reference, so try its own
      id too. The event may also be undelivered, or among the <a href={overviewLink()}>refused deliveries</a>.
    </Empty>
  );
}
