import type { ComponentChildren, JSX } from 'preact';
import type { Resource } from '../use-resource.js';
import { Text } from './text.js';

interface Props<Data> {
  resource: Resource<Data>;
  children: (data: Data) => ComponentChildren;
}

/** A resource's data, under the error of its latest load if that failed. */
export function Loaded<Data>({ resource: { data, error, reload }, children }: Props<Data>): JSX.Element {
  return (
    <>
      {error && (
        <div class="notice danger" role="alert">
          <p>
            <Text>{error}</Text>
            {data && ' What you see may be out of date.'}
          </p>
          <button onClick={reload}>Try again</button>
        </div>
      )}
      {data ? children(data) : !error && <p class="empty loading">Loading…</p>}
    </>
  );
}
