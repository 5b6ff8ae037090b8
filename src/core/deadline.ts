export class DeadlineError extends Error {
  override name = 'DeadlineError';
}

/** Stops waiting after `ms`. The work itself goes on. */
export function withDeadline<T>(ms: number, subject: string, work: Promise<T>): Promise<T> {
  if (ms === Infinity) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DeadlineError(`${subject} did not answer in time`)), Math.max(ms, 1));
    const stop = (): void => clearTimeout(timer);
    work.then(resolve, reject);
    work.then(stop, stop);
  });
}

/** Whether the work ended, well or badly, within `ms`. */
export function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  const ended = work.then(
    () => true,
    () => true,
  );
  return withDeadline(ms, 'the work', ended).catch(() => false);
}

/** Stops waiting when the signal is aborted, and rejects with its reason. The work itself goes on. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    const stop = (): void => signal.removeEventListener('abort', abort);
    work.then(resolve, reject);
    work.then(stop, stop);
  });
}
