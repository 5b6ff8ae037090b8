import type { JSX } from 'preact';
import type { Overview, Wire } from '../../contract.js';
import { duration, number } from '../format.js';
import { eventsLink } from '../route.js';

const SLOW_BACKLOG_MS = 60_000;

/** The whole inbox as it is now, whatever the time range. */
export function Tiles({ stats }: { stats: Wire<Overview>['stats'] }): JSX.Element {
  const { size, ageMs } = stats.backlog;
  const waiting = size > 0 ? `Oldest has waited ${duration(ageMs)}` : 'Nothing is waiting';
  const tiles = [
    { label: 'Dead', status: 'dead', count: stats.dead, note: 'Failed for good', alarm: stats.dead > 0 },
    { label: 'Pending', status: 'pending', count: stats.pending, note: 'Running, or to be retried' },
    { label: 'Backlog', status: 'pending', count: size, note: waiting, alarm: ageMs > SLOW_BACKLOG_MS },
    { label: 'Unreadable', status: 'unreadable', count: stats.unreadable, note: 'Authentic, but no event' },
    { label: 'Unhandled', status: 'unhandled', count: stats.unhandled, note: 'No handler for the type' },
    { label: 'Done', status: 'done', count: stats.done, note: 'Of all stored events' },
  ];
  return (
    <div class="tiles">
      {tiles.map(({ label, status, count, note, alarm }) => (
        <a key={label} class={alarm ? 'tile alarm' : 'tile'} href={eventsLink({ status })}>
          <span>{label}</span> <strong>{number(count)}</strong> <small>{note}</small>
        </a>
      ))}
    </div>
  );
}
