import { useEffect, useState } from 'preact/hooks';
import type { Wire } from '../contract.js';
import { get } from './api.js';

export interface Resource<Data> {
  /** Kept when a later load of the same URL fails. */
  readonly data?: Data;
  readonly error?: string;
  readonly reload: () => void;
}

/** Loads a URL, and again after the delay that `refreshMs` gives, while the tab is in view. */
export function useResource<Result>(
  url: string,
  refreshMs?: (data: Wire<Result>) => number | undefined,
): Resource<Wire<Result>> {
  const [round, setRound] = useState(0);
  const [loaded, setLoaded] = useState<{ url: string; data?: Wire<Result>; error?: string }>();
  const reload = (): void => setRound((previous) => previous + 1);
  const current = loaded?.url === url ? loaded : undefined;

  useEffect(() => {
    const loading = new AbortController();
    const settle = (outcome: { data?: Wire<Result>; error?: string }): void => {
      if (loading.signal.aborted) return;
      setLoaded((earlier) => ({ url, data: earlier?.url === url ? earlier.data : undefined, ...outcome }));
    };
    get<Result>(url, loading.signal).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error: error.message }),
    );
    return () => loading.abort();
  }, [url, round]);

  useEffect(() => {
    const delay = current?.data && refreshMs?.(current.data);
    if (!delay) return;
    const timer = setTimeout(() => {
      if (document.hidden) document.addEventListener('visibilitychange', reload, { once: true });
      else reload();
    }, delay);
    return () => {
      clearTimeout(timer);
      document.removeEventListener('visibilitychange', reload);
    };
  }, [current]);

  return { data: current?.data, error: current?.error, reload };
}
