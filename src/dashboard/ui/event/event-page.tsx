import type { JSX } from 'preact';
import type { EventDetail, Wire } from '../../contract.js';
import { useActions } from '../actions/use-actions.js';
import { apiUrl } from '../api.js';
import { capitalised } from '../format.js';
import { Badge } from '../parts/badge.js';
import { Card } from '../parts/card.js';
import { Empty } from '../parts/empty.js';
import { Loaded } from '../parts/loaded.js';
import { Text } from '../parts/text.js';
import { STATUS_MEANINGS } from '../statuses.js';
import { useResource } from '../use-resource.js';
import { useTitle } from '../use-title.js';
import { Content } from './content.js';
import { EventButtons, intentFor, isWaiting } from './event-buttons.js';
import { Facts } from './facts.js';
import { Related } from './related.js';
import { Run } from './run.js';

const RUNNING_REFRESH_MS = 1000;
const WAITING_REFRESH_MS = 5000;

function refreshMs({ status, runs }: Wire<EventDetail>): number | undefined {
  if (status !== 'pending') return undefined;
  const open = runs.filter((run) => run.status === 'pending' || run.status === 'running');
  return open.length > 0 && open.every(isWaiting) ? WAITING_REFRESH_MS : RUNNING_REFRESH_MS;
}

export function EventPage({ eventRef }: { eventRef: string }): JSX.Element {
  const resource = useResource<EventDetail>(apiUrl(`events/${eventRef}`), refreshMs);
  const actions = useActions(resource.reload, eventRef);
  useTitle(resource.data?.type || 'Event');
  return (
    <Loaded resource={resource}>
      {(event) => (
        <>
          <div class="page-head">
            <div>
              <div class="title">
                <h1>
                  <Text>{event.type || 'Unreadable delivery'}</Text>
                </h1>
                <Badge status={event.status} />
              </div>
              <p class="muted">{STATUS_MEANINGS[event.status]}</p>
            </div>
            <EventButtons event={event} actions={actions} />
          </div>
          {actions.view}
          {event.cause && (
            <p class="notice warning">
              <Text>{capitalised(event.cause)}</Text>
            </p>
          )}
          <div class="columns event">
            <div class="stack">
              {event.runs.length > 0 && (
                <Card title="Handlers">
                  {event.runs.map((run) => {
                    const intent = {
                      ...intentFor('replay', event),
                      handler: run.handler,
                      force: run.status !== 'dead',
                    };
                    const isAlone = event.runs.length === 1;
                    const onReplay = event.pruned || isAlone ? undefined : () => actions.ask(intent);
                    return <Run key={run.handler} run={run} onReplay={onReplay} />;
                  })}
                </Card>
              )}
              {event.pruned ? (
                <Card title="Request">
                  <Empty title="The body was pruned">
                    Retention has removed the payload and headers, so this event cannot be replayed. A copy of it is
                    still known as a duplicate.
                  </Empty>
                </Card>
              ) : (
                <Content eventRef={eventRef} />
              )}
            </div>
            <div class="stack">
              <Facts event={event} />
              {event.objectId && <Related event={event} />}
            </div>
          </div>
        </>
      )}
    </Loaded>
  );
}
