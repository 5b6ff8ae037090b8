import { messageOf } from '../../core/errors.js';
import { trimTo } from '../../core/text.js';
import type { SignedDelivery } from '../../providers/sign-delivery.js';
import { UsageError } from '../errors.js';

const TIME_LIMIT_MS = 10_000;
const MAX_REPLY = 500;

export interface Reply {
  readonly status: number;
  readonly body: string;
  /** Why a sender would count it as a failure. */
  readonly problem?: string | undefined;
}

/** An origin alone gets the module's default path. */
export function destinationOf(to: string | undefined, name: string, tenant: string | undefined): URL {
  const url = URL.parse(to ?? `http://localhost:${Number(process.env.PORT || 3000)}`);
  if (!url) throw new UsageError('PORT is not a port number. Correct it, or pass --to.');
  if (url.pathname === '/') url.pathname = `/webhooks/${name}${tenant ? `/${encodeURIComponent(tenant)}` : ''}`;
  return url;
}

export async function post(to: URL, { headers, body, query }: SignedDelivery): Promise<Reply> {
  const url = new URL(query && `?${query}`, to);
  try {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: new Uint8Array(body),
      redirect: 'manual',
      signal,
    });
    return { status: response.status, body: trimTo(MAX_REPLY, await response.text()), problem: problemWith(response) };
  } catch (error) {
    const cause = messageOf((error as Error).cause ?? error);
    throw new Error(`No reply from ${to.origin} (${cause}). Start the app, or say where it is with --to.`, {
      cause: error,
    });
  }
}

function problemWith({ ok, status, headers }: Response): string | undefined {
  if (ok) return undefined;
  if (status < 400) return `The app redirected to ${headers.get('location')}. Senders follow no redirect.`;
  if (status === 404) return 'The app has no such route. Its boot logs the path of each provider: pass that with --to.';
  return `The app answered ${status}. Its log has the reason${status <= 401 ? '; most often the keys differ' : ''}.`;
}
