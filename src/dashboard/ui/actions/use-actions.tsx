import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { apiUrl, post } from '../api.js';
import { ConfirmDialog, type Intent } from './confirm-dialog.js';

export interface Actions {
  /** Counts, asks for confirmation, and acts. */
  readonly ask: (intent: Intent) => void;
  /** Needs no confirmation: the retry was going to run anyway. */
  readonly retryNow: (eventRef: string) => void;
  /** The dialog, and the outcome of the latest action. */
  readonly view: JSX.Element;
}

/** A change of `place`, by the back button for example, drops the question and the outcome. */
export function useActions(onChanged: () => void, place: string): Actions {
  const [intent, setIntent] = useState<Intent>();
  const [outcome, setOutcome] = useState<{ message: string; failed?: boolean }>();

  useLayoutEffect(() => {
    setIntent(undefined);
    setOutcome(undefined);
  }, [place]);

  const report = (message: string): void => {
    setOutcome({ message });
    onChanged();
  };

  const retryNow = (eventRef: string): void =>
    void post<{ runs: number }>(apiUrl(`events/${eventRef}/retry`)).then(
      ({ runs }) => report(runs > 0 ? 'The retry was brought forward.' : 'No retry is waiting any more.'),
      (error: Error) => setOutcome({ message: error.message, failed: true }),
    );

  const view = (
    <>
      <div class="outcome" role="status">
        {outcome && <p class={outcome.failed ? 'notice danger' : 'notice'}>{outcome.message}</p>}
      </div>
      {intent && <ConfirmDialog intent={intent} onDone={report} onClose={() => setIntent(undefined)} />}
    </>
  );
  return { ask: setIntent, retryNow, view };
}
